// Formats the doctor's findings as text or as GitHub annotations.
import type { Finding } from "../../index.ts";
import { count } from "../../system/format.ts";
import { relativePosix } from "../../system/paths.ts";
import { lines, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { type FolderOptions, suggestCommand } from "../note-commands.ts";

const MAX_PER_CODE = 20;

function formatFinding({ code, severity, path, line, message, fix }: Finding, short: ShortenPaths): string {
  const label = severity === "error" ? style.red("error") : style.yellow("warning");
  return lines(
    `${style.bold(short(path) + (line ? `:${line}` : ""))}  ${label} ${style.dim(code)}`,
    `  ${short(message)}`,
    `  ${style.dim(short(fix))}`,
  );
}

export function formatFindings(findings: Finding[], short: ShortenPaths, limit = MAX_PER_CODE): string {
  const totals = new Map<string, number>();
  const shown = findings.filter(({ code }) => (totals.set(code, (totals.get(code) ?? 0) + 1).get(code) ?? 0) <= limit);
  const more = [...totals].map(
    ([code, total]) => total > limit && `… and ${count(total - limit, `more ${code} finding`)}; --json has them all.`,
  );
  return paragraphs(...shown.map((finding) => formatFinding(finding, short)), lines(...more));
}

export function formatSummary(findings: Finding[], where: FolderOptions): string {
  if (findings.length === 0) return style.green("No problems found.");
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const repairable = findings.filter((finding) => finding.repairable).length;
  const totals = `${count(errors, "error")} and ${count(findings.length - errors, "warning")}.`;
  return repairable > 0
    ? `${totals} \`${suggestCommand("doctor --fix", where)}\` repairs ${repairable} of them.`
    : totals;
}

export function formatGitHubAnnotation(finding: Finding, checkout: string, short: ShortenPaths): string {
  const { code, severity, path, line, message, fix } = finding;
  const file = relativePosix(checkout, path).replace(/[%\r\n:,]/g, encodeURIComponent);
  const text = short(`${message}\n${fix}`).replace(/[%\r\n]/g, encodeURIComponent);
  return `::${severity} file=${file}${line ? `,line=${line}` : ""},title=${code}::${text}`;
}
