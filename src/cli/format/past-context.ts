import type { PastContext } from "../../index.ts";
import { countLines } from "../../markdown/lines.ts";
import { estimateTokens } from "../../markdown/tokens.ts";
import { clip, formatDay, withCommas } from "../../system/format.ts";
import { paragraphs, type ShortenPaths, section } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";

export function formatPastContext(context: PastContext, short: ShortenPaths): string {
  const { sessionId, at, title, files, hooks, notes, host, startRecorded } = context;
  const sizes = (text: string): string[] => [countLines(text), estimateTokens(text)].map(withCommas);
  const fileRows = files.map(({ path, scope, content, when, truncated }) => [
    short(path),
    scope,
    ...sizes(content),
    when + (truncated ? ", cut off" : ""),
  ]);
  const hookRows = hooks.map(({ event, text }) => [event, ...sizes(text), clip(text, 80)]);
  const noteRows = notes.map(({ name, scope, recalled, opened }) => [
    clip(name, 200),
    scope,
    ...[recalled, opened].map(withCommas),
  ]);
  return paragraphs(
    `${style.bold(clip(title, 70) || "Untitled")}  ${style.dim(`${sessionId}, ${formatDay(at)}`)}`,
    host !== "claude-code"
      ? "Only Claude Code's transcripts record which instruction files loaded."
      : !startRecorded &&
          "Its transcript lists no files at the start. Either none loaded, or that release of Claude Code did not record them.",
    section("Loaded", fileRows, { head: ["File", "Scope", "Lines", "Tokens", "When"], right: [2, 3] }),
    section("Added by hooks", hookRows, { head: ["Event", "Lines", "Tokens", "Text"], right: [1, 2] }),
    section("Notes", noteRows, { head: ["Name", "Scope", "Recalled", "Opened"], right: [2, 3] }) ||
      "No note was recalled or opened.",
  );
}
