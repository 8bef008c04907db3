import type { AnyHit, InstructionHit, NoteHit, SessionHit } from "../../index.ts";
import { describeCorrections } from "../../search/corrections.ts";
import { clip, formatDay } from "../../system/format.ts";
import { lines, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand, usageError } from "../command.ts";
import { formatResume } from "../format/resume.ts";
import { SESSION_OPTIONS, toSessionOptions } from "../session-options.ts";

function highlight(text: string, matches: NoteHit["matches"]): string {
  const pieces = matches.map(
    ([start, end], i) => text.slice(matches[i - 1]?.[1] ?? 0, start) + style.yellow(text.slice(start, end)),
  );
  return pieces.join("") + text.slice(matches.at(-1)?.[1] ?? 0);
}

function formatNote(hit: NoteHit, short: ShortenPaths): string {
  return lines(
    `${style.bold(hit.name)}  ${style.dim(`${hit.scope === "global" ? "global " : hit.type ? `${hit.type} ` : ""}note, ${formatDay(hit.modified)}`)}`,
    hit.description && !hit.excerpt.includes(hit.description.replace(/…$/, "")) && `  ${clip(hit.description, 200)}`,
    `  ${highlight(hit.excerpt, hit.matches)}`,
    style.dim(`  ${short(hit.path)}`),
  );
}

function formatSession(hit: SessionHit, cwd: string): string {
  return lines(
    `${style.bold(clip(hit.title, 70) || "Untitled")}  ${style.dim(`${hit.host} session, ${formatDay(hit.at)}`)}`,
    ...hit.passages.map(
      ({ role, text, matches }) => `  ${style.cyan(role === "user" ? "you:  " : "agent:")} ${highlight(text, matches)}`,
    ),
    style.dim(`  Read:   carryover sessions ${hit.sessionId}`),
    style.dim(`  ${formatResume(hit, cwd)}`),
  );
}

const formatInstruction = (hit: InstructionHit, short: ShortenPaths): string =>
  lines(
    `${style.bold(`${short(hit.path)}:${hit.line}`)}  ${style.dim(`${hit.scope} instructions`)}`,
    `  ${highlight(hit.excerpt, hit.matches)}`,
  );

export default defineCommand({
  summary: "Search notes, instructions and past sessions",
  usage: "QUERY…",
  details: [
    'Type words, identifiers, paths or a question. A time such as "last week" or "in May" favours that period.',
    "Exact matches of a quoted phrase come first.",
  ],
  options: {
    in: { value: "KIND", choices: ["notes", "sessions", "instructions"], help: "What to search" },
    ...SESSION_OPTIONS,
    correct: { help: "Correct a word that matches nothing, also with --json" },
  },
  async run({ args, options, memory }) {
    const query = args.join(" ");
    if (!query.trim()) throw usageError("The query is empty.", "Say what to look for.");
    // The shell has removed the quotes around an argument that has several words.
    const phrases = args.map((arg) => arg.trim()).filter((arg) => /\s/.test(arg) && !arg.includes('"'));
    const correct = options.correct || !options.json;
    // Programs that read the JSON may know only notes and sessions.
    const withInstructions = !options.json;
    return memory.search(query, { ...toSessionOptions(options), in: options.in, withInstructions, phrases, correct });
  },
  render(hits, { options, memory, short }) {
    if (hits.length === 0)
      return lines(
        "Nothing found.",
        !options["all-projects"] && options.in !== "instructions" && "To include other projects, add --all-projects.",
      );
    const { cwd } = memory.workspace();
    const format = (hit: AnyHit): string => {
      if (hit.kind === "instruction") return formatInstruction(hit, short);
      return hit.kind === "note" ? formatNote(hit, short) : formatSession(hit, cwd);
    };
    const corrections = hits[0]?.corrections;
    return paragraphs(corrections && style.yellow(describeCorrections(corrections)), ...hits.map(format));
  },
});
