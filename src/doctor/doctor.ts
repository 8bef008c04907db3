// Runs the checks in checks/ on one project's memory, and drafts their repairs.
import type { Draft } from "../changes/draft.ts";
import { findGeneratedNotice } from "../markdown/generated.ts";
import { maskSecrets } from "../secrets/index.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { Check, Finding, Problem } from "./check.ts";
import { CHECKS } from "./checks/index.ts";
import type { ProjectMemory } from "./project-memory.ts";
import { isSilenced } from "./silence.ts";

/** Masks secrets too, since a message may quote a file name or a parser's error, and those are not masked yet. */
async function toFinding(
  { code, severity }: Check,
  { repairable, target, removes, ...problem }: Problem,
): Promise<Finding> {
  const [message, fix] = [await maskSecrets(problem.message), await maskSecrets(problem.fix)];
  // A repair must not delete text that its finding cannot quote.
  const canQuote = removes === undefined || removes === (await maskSecrets(removes));
  const repair = repairable && canQuote && { repairable, ...(removes && { removes }) };
  const optionalFields = { ...(target && { target: await maskSecrets(target) }), ...repair };
  return { code, severity, ...problem, message, fix, ...optionalFields };
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Puts errors first, then sorts by file and line. */
export const sortFindings = (findings: Finding[]): Finding[] =>
  findings.toSorted(
    (a, b) => compare(a.severity, b.severity) || compare(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0),
  );

export async function diagnose(memory: ProjectMemory, checks = CHECKS): Promise<Finding[]> {
  const findings: Finding[] = [];
  // A file that is not UTF-8 cannot be written back intact, and a repair to a generated file would be overwritten.
  const readOnlyDocuments = memory.documents.filter(
    ({ path, text, file: instructionFile }) => isNotUtf8(path, text) || (instructionFile && findGeneratedNotice(text)),
  );
  const readOnlyPaths = new Set(readOnlyDocuments.map(({ path }) => path));
  for (const check of checks) {
    for (const problem of await check.find(memory)) {
      if (isSilenced(memory, { ...problem, code: check.code })) continue;
      const repairable = problem.repairable && !readOnlyPaths.has(problem.path);
      findings.push(await toFinding(check, { ...problem, repairable }));
    }
  }
  return sortFindings(findings);
}

export async function findRepairable(memory: ProjectMemory): Promise<Finding[]> {
  const checks = CHECKS.filter(({ repair }) => repair);
  return (await diagnose(memory, checks)).filter(({ repairable }) => repairable);
}

export async function draftRepairs(draft: Draft, memory: ProjectMemory, findings: Finding[]): Promise<void> {
  for (const check of CHECKS) {
    const problems = findings.filter(({ code }) => code === check.code);
    if (problems.length > 0) await check.repair?.(draft, problems, memory);
  }
}
