import { HOSTS } from "../../hosts/index.ts";
import type { Overview } from "../../index.ts";
import { age, count, minuteOf, shellWord, withCommas } from "../../system/words.ts";
import type { Short } from "../../terminal/layout.ts";
import { lines, paragraphs, table } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { command } from "../command.ts";
import { indexFill } from "../context-table.ts";
import { size } from "../recall-options.ts";
import { syncStatusInWords } from "../sync-words.ts";

const section = (title: string, rows: string[][]): string | false =>
  rows.length > 0 && lines(style.bold(title), table(rows, { indent: "  " }));

function instructionRows({ instructions }: Overview, short: Short): string[][] {
  return instructions.map(({ scope, path, exists, loads }) =>
    exists
      ? [scope, short(path), loads ? style.green("loads") : style.yellow("there, but does not load")]
      : [scope, short(path), "none"].map(style.dim),
  );
}

function memoryRows({ autoMemory, memoryDir, untrusted, notes, movedFrom, index }: Overview, short: Short): string[][] {
  const state = [
    "State",
    `${autoMemory.enabled ? style.green("on") : style.yellow("off")}, by ${short(autoMemory.decidedBy)}`,
  ];
  if (!memoryDir)
    return autoMemory.enabled
      ? [["State", style.yellow("there is no home folder to keep notes in; set HOME")]]
      : [state];
  const remark = index?.cut
    ? style.red(`; cut off from line ${index.cut.line}`)
    : index?.derived
      ? "; made from the notes"
      : "";
  return [
    state,
    [
      "Folder",
      short(memoryDir) +
        (untrusted ? style.yellow(" (the repository chose it; not used until `carryover trust`)") : ""),
    ],
    ["Notes", notes === null ? style.red("cannot be read") : withCommas(notes)],
    ...movedFrom.map((root) => [
      "",
      style.yellow(`If this was ${root}, \`carryover relink ${shellWord(root)}\` brings its notes over.`),
    ]),
    ["Index", index ? indexFill(index) + remark : "none"],
  ];
}

function agentRows({ hooks, archive }: Overview, short: Short): string[][] {
  const rows = hooks.flatMap(({ host, lastRun, failures: [last, ...earlier] }) => [
    [
      HOSTS[host].label,
      lastRun ? `hook last ran ${minuteOf(lastRun)}` : style.yellow("installed, but its hook has not run yet"),
    ],
    ...(last
      ? [
          [
            "",
            style.red(
              `${count(earlier.length + 1, "failure")} this week; the last, ${age(last.at)}: ${short(last.message)}`,
            ),
          ],
        ]
      : []),
  ]);
  const kept =
    archive && (archive.on || archive.sessions > 0)
      ? `; ${count(archive.sessions, "session")}, ${size(archive.bytes)}`
      : "";
  return [
    ...(rows.length > 0 ? rows : [["Hooks", style.dim("none; `carryover install` gives this memory to your agents")]]),
    ...(archive ? [["Archive", `${archive.on ? "on" : "off"}${kept}`]] : []),
  ];
}

function placeRows({ settings, agents, transcripts, dataDir }: Overview, short: Short): string[][] {
  const state = (exists: boolean, error?: string): string =>
    error ? style.red(` (ignored: ${short(error)})`) : exists ? "" : style.dim(" (none)");
  const rows = (label: string, values: string[]): string[][] => values.map((value, i) => [i === 0 ? label : "", value]);
  return [
    ...rows(
      "Settings",
      settings.map(({ path, exists, error }) => short(path) + state(exists, error)),
    ),
    ...rows("Agents", agents.map(short)),
    ...rows("Transcripts", transcripts ? [short(transcripts)] : []),
    ...rows("carryover", dataDir ? [short(dataDir)] : []),
  ];
}

export default command({
  summary: "Show where memory lives, and its state (the default)",
  run: ({ memory }) => memory.overview(),
  render(overview, { short }) {
    const skipped = overview.skipped.filter(({ cause }) => cause !== "memory-off").length;
    return paragraphs(
      `${style.bold("Project")}  ${overview.root}`,
      section("Instructions", instructionRows(overview, short)),
      section("Auto memory", memoryRows(overview, short)),
      section("Across agents", agentRows(overview, short)),
      overview.sync !== null && lines(style.bold("Sync"), syncStatusInWords(overview.sync, short).replace(/^/gm, "  ")),
      section("Places", placeRows(overview, short)),
      overview.problems.length > 0 && style.red(lines(...overview.problems.map(short))),
      style.dim(
        `\`carryover context\` shows what loads${skipped > 0 ? `, and why ${count(skipped, "file does", "files do")} not` : ""}. \`carryover --help\` lists the commands.`,
      ),
    );
  },
});
