import type { Draft } from "../changes/draft.ts";
import { findGeneratedNotice } from "../markdown/generated.ts";
import { maskSecrets } from "../secrets/index.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { Check, Finding, Problem } from "./check.ts";
import { CHECKS } from "./checks/index.ts";
import type { ProjectMemory } from "./project-memory.ts";
import { isSilenced } from "./silence.ts";

/** Words from a file's name or a parser's complaint have not been masked yet. */
async function findingOf(
  { code, severity }: Check,
  { repairable, target, removes, ...problem }: Problem,
): Promise<Finding> {
  const [message, fix] = [await maskSecrets(problem.message), await maskSecrets(problem.fix)];
  // A repair may not delete what its finding cannot show.
  const isShown = removes === undefined || removes === (await maskSecrets(removes));
  const repair = repairable && isShown && { repairable, ...(removes && { removes }) };
  const more = { ...(target && { target: await maskSecrets(target) }), ...repair };
  return { code, severity, ...problem, message, fix, ...more };
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Errors first, then by place. */
export const sortFindings = (findings: Finding[]): Finding[] =>
  findings.toSorted(
    (a, b) => compare(a.severity, b.severity) || compare(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0),
  );

export async function diagnose(subject: ProjectMemory, checks = CHECKS): Promise<Finding[]> {
  const findings: Finding[] = [];
  // A file that is not UTF-8 could not be written back as it is, and a repair to a generated one would be lost.
  const fixed = subject.documents.filter(
    ({ path, text, file }) => isNotUtf8(path, text) || (file && findGeneratedNotice(text)),
  );
  const unchangeable = new Set(fixed.map(({ path }) => path));
  for (const check of checks) {
    for (const problem of await check.find(subject)) {
      if (isSilenced(subject, { ...problem, code: check.code })) continue;
      const repairable = problem.repairable && !unchangeable.has(problem.path);
      findings.push(await findingOf(check, { ...problem, repairable }));
    }
  }
  return sortFindings(findings);
}

export async function findRepairable(subject: ProjectMemory): Promise<Finding[]> {
  const checks = CHECKS.filter(({ repair }) => repair);
  return (await diagnose(subject, checks)).filter(({ repairable }) => repairable);
}

export async function draftRepairs(draft: Draft, subject: ProjectMemory, findings: Finding[]): Promise<void> {
  for (const check of CHECKS) {
    const own = findings.filter(({ code }) => code === check.code);
    if (own.length > 0) await check.repair?.(draft, own, subject);
  }
}
