import { HOSTS } from "../../hosts/index.ts";
import type { Overview } from "../../index.ts";
import { clip, count, formatMinute, withCommas } from "../../system/format.ts";
import {
  formatSize,
  lines,
  paragraphs,
  type ShortenPaths,
  section,
  table,
  truncateList,
} from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { formatIndexUsage } from "../format/context.ts";
import { listProblems } from "../format/overview-problems.ts";
import { formatSyncStatus } from "../format/sync.ts";

function summaryRows(overview: Overview, problems: string[]): string[][] {
  const { root, startTokens, autoMemory, notes, global, subagents } = overview;
  const ofSubagents = subagents.reduce((sum, one) => sum + (one.notes ?? 0), 0);
  const counts = [
    notes === null ? style.yellow(autoMemory.enabled ? "cannot be read" : "off") : withCommas(notes),
    global?.notes && `${withCommas(global.notes)} global`,
    ofSubagents && `${withCommas(ofSubagents)} of subagents`,
  ];
  const checkMore = style.dim("`carryover doctor` checks in depth");
  return [
    ["At the start", `about ${count(startTokens, "token")}`],
    ["Notes", counts.filter(Boolean).join(", plus ")],
    ["Problems", `${problems.length > 0 ? style.red(String(problems.length)) : 0} at a glance; ${checkMore}`],
    ["Project", root],
  ].map(([label = "", value = ""]) => [style.bold(label), value]);
}

const instructionRows = ({ instructions }: Overview, short: ShortenPaths): string[][] =>
  instructions
    .filter(({ exists }) => exists)
    .map(({ scope, path, loads }) => [
      scope,
      short(path),
      loads ? style.green("loads") : style.yellow("exists, but does not load"),
    ]);

function memoryRows(overview: Overview, short: ShortenPaths): string[][] {
  const { autoMemory, memoryDir, index, global, subagents } = overview;
  const { enabled, decidedBy } = autoMemory;
  if (!memoryDir && enabled) return [["State", style.yellow("there is no home folder to keep notes in; set HOME")]];
  const notesIn = (one: { notes: number | null; memoryDir: string }): string =>
    `${one.notes === null ? "notes" : count(one.notes, "note")} in ${short(one.memoryDir)}`;
  return [
    ["State", `${enabled ? style.green("on") : style.yellow("off")}, set by ${short(decidedBy)}`],
    ...(memoryDir ? [["Folder", short(memoryDir)]] : []),
    ...(memoryDir && index
      ? [["Index", formatIndexUsage(index) + (index.derived ? "; generated from the notes" : "")]]
      : []),
    ...(global ? [["Global", notesIn(global)]] : []),
    ...subagents.map((one) => [`Subagent ${clip(one.name, 60)}`, notesIn(one)]),
  ];
}

function hookAndArchiveRows({ hooks, archive }: Overview): string[][] {
  const rows = hooks.map(({ host, lastRun }) => [
    HOSTS[host].label,
    lastRun ? `hook last ran ${formatMinute(lastRun)}` : style.yellow("installed, but its hook has not run yet"),
  ]);
  if (!archive || (!archive.on && archive.sessions === 0)) return rows;
  return [
    ...rows,
    ["Archive", `${archive.on ? "on" : "off"}; ${count(archive.sessions, "session")}, ${formatSize(archive.bytes)}`],
  ];
}

function locationRows({ settings, agents, transcripts, dataDir }: Overview, short: ShortenPaths): string[][] {
  const places = {
    Settings: settings.flatMap(({ path, exists }) => (exists ? short(path) : [])),
    Subagents: agents.map(short),
    Transcripts: transcripts ? [short(transcripts)] : [],
    carryover: dataDir ? [short(dataDir)] : [],
  };
  return Object.entries(places).flatMap(([label, values]) => values.map((value, i) => [i === 0 ? label : "", value]));
}

const syncSection = (title: string, status: Overview["sync"], short: ShortenPaths): string =>
  status ? lines(style.bold(title), formatSyncStatus(status, short).replace(/^/gm, "  ")) : "";

export default defineCommand({
  summary: "Show the tokens at the start, the notes, problems, and where memory is stored (the default)",
  run: ({ memory }) => memory.overview(),
  render(overview, { short }) {
    const skipped = overview.skipped.filter(({ cause }) => cause !== "memory-off").length;
    const whyNot = skipped > 0 ? `, and why ${count(skipped, "file does", "files do")} not` : "";
    const problems = listProblems(overview).map((problem) => `  ${short(problem)}`);
    return paragraphs(
      table(summaryRows(overview, problems)),
      truncateList(problems, (shown) => lines(...shown.map(style.yellow))),
      section("Instructions", instructionRows(overview, short)),
      section("Auto memory", memoryRows(overview, short)),
      section("Hooks and archive", hookAndArchiveRows(overview)),
      syncSection("Sync", overview.sync, short),
      syncSection("Global sync", overview.globalSync, short),
      section("Locations", locationRows(overview, short)),
      overview.hooks.length === 0 && style.dim("`carryover install` connects your agents to this memory."),
      style.dim(`\`carryover context\` shows what loads${whyNot}. \`carryover --help\` lists the commands.`),
    );
  },
});
