import { HOSTS } from "../../hosts/index.ts";
import type { Context, IndexReport, LoadedFile, SkippedFile } from "../../index.ts";
import { INDEX_LIMITS } from "../../notes/index/limits.ts";
import { clip, count, withCommas } from "../../system/format.ts";
import { lines, paragraphs, type ShortenPaths, table, truncateList } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";

function fileTable(files: LoadedFile[], why: string, short: ShortenPaths): string {
  const rows = files.map((file) => [
    `${file.importedBy ? "  " : ""}${short(file.path)}`,
    file.scope,
    withCommas(file.lines),
    withCommas(file.tokens),
    `${file.untrusted ? style.yellow("untrusted; ") : ""}${file.notUtf8 ? style.yellow("not UTF-8; ") : ""}${short(file.reason)}`,
  ]);
  return table(rows, { head: ["File", "Scope", "Lines", "Tokens", why], right: [2, 3], indent: "  " });
}

function loadedSection(title: string, files: LoadedFile[], short: ShortenPaths): string | false {
  const tokens = files.reduce((sum, file) => sum + file.tokens, 0);
  const heading = `${style.bold(title)}  ${count(files.length, "file")}, about ${count(tokens, "token")}`;
  return files.length > 0 && lines(heading, fileTable(files, "Why", short));
}

function skippedLine({ path, importedBy, reason }: SkippedFile, short: ShortenPaths): string {
  const from = importedBy ? style.dim(` (from ${short(importedBy.path)}:${importedBy.line})`) : "";
  return `  ${short(path)}${from}\n    ${short(reason)}`;
}

export const formatIndexUsage = ({ fill, lines: used, chars }: IndexReport): string =>
  `${Math.round(fill * 100)}% full: ${withCommas(used)} of ${INDEX_LIMITS.lines} lines, ${withCommas(chars)} of ${withCommas(INDEX_LIMITS.chars)} characters`;

function cutSection(index: IndexReport | null): string | undefined {
  if (!index?.cut) return undefined;
  const entries = index.cut.lines.filter((line) => line.trim());
  return lines(
    `${style.red("Past the index's limit")}  from line ${index.cut.line} on; it is ${formatIndexUsage(index)}`,
    truncateList(entries, (shown) => shown.map((line) => `  ${clip(line, 110)}`).join("\n")),
  );
}

export const UNTRUSTED_NOTICE =
  "This repository points to untrusted files outside it. carryover does not give them to a model until you run `carryover trust`.";

function fileSections(context: Context, loadedBy: LoadedFile["loadedBy"], verb: string, short: ShortenPaths) {
  const at = (when: LoadedFile["when"]) =>
    [...context.files, ...context.added].filter((file) => file.when === when && file.loadedBy === loadedBy);
  const waiting = context.waiting.filter((file) => file.loadedBy === loadedBy);
  const waitingTable = truncateList(waiting, (shown) => fileTable(shown, "When", short));
  return [
    loadedSection(`${verb} at the start`, at("start"), short),
    loadedSection(loadedBy ? `${verb} for the opened files` : "Loaded by the opened files", at("touch"), short),
    waiting.length > 0 && lines(style.bold(`${verb} when a matching file is opened`), waitingTable),
  ];
}

export function formatContext(context: Context, short: ShortenPaths): string {
  const { files, waiting, skipped, index, incomplete, untrusted, host, installed } = context;
  const label = host && HOSTS[host].label;
  const skippedList = truncateList(skipped, (shown) => lines(...shown.map((file) => skippedLine(file, short))));
  // If the host lacks files that exist, the lines below say why and what to do.
  const advice = host && skipped.length > 0 ? "" : " `carryover init` writes a first instruction file.";
  return paragraphs(
    ![...files, ...context.added].some(({ when }) => when === "start") && `Nothing loads at the start.${advice}`,
    ...fileSections(context, host && "host", label ? `${label} loads by itself` : "Loads", short),
    ...fileSections(context, "carryover", "carryover adds", short),
    skipped.length > 0 && lines(style.yellow(label ? `${label} never gets` : "Skipped"), skippedList),
    installed === false &&
      (host
        ? `carryover is not installed in ${label}. Run \`carryover install ${host}\`.`
        : "Claude Code gets the global notes only after you run `carryover install claude-code`."),
    cutSection(index),
    incomplete && "There are too many subfolders to search them all for instructions.",
    (untrusted || [...files, ...waiting].some((file) => file.untrusted)) && UNTRUSTED_NOTICE,
    (skipped.length > 0 || index?.cut) &&
      style.dim(`\`carryover why${host ? ` --host ${host}` : ""} PATH\` says what to do about any of these.`),
  );
}
