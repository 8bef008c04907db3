// Runs the checks in checks/ on one project's memory, and drafts their repairs.
import type { Draft } from "../changes/draft.ts";
import { findGeneratedNotice } from "../markdown/generated.ts";
import { maskSecrets } from "../secrets/index.ts";
import { cachedByText, groupBy } from "../system/collections.ts";
import { isInside } from "../system/paths.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import { wordSet } from "../text/patterns.ts";
import type { Check, Finding, Problem } from "./check.ts";
import { CHECKS } from "./checks/index.ts";
import { isSample } from "./evidence/files/samples.ts";
import { isGlobal, memoize, type ProjectMemory } from "./project-memory.ts";
import { isSilenced } from "./silence.ts";

/** The checks that apply to global notes. The others are about a project, an instruction file or a host. */
const GLOBAL_CODES = wordSet(`hidden-text secret never-loaded dead-link letter-case unlisted-note index-overflow
  bad-front-matter duplicate contradiction`);

/** A sample describes another project, but these do harm wherever they are. */
const CODES_FOR_SAMPLES = new Set(["secret", "hidden-text"]);

/** The user's instruction files are read to compare global notes with them. A plain `doctor` reports on those files. */
async function findProblems(memory: ProjectMemory, check: Check): Promise<Iterable<Problem>> {
  if (!isGlobal(memory)) return check.find(memory);
  return [...(GLOBAL_CODES.has(check.code) ? await check.find(memory) : [])]
    .filter(({ path }) => isInside(memory.folder?.dir ?? "", path))
    .map((problem) => ({ ...problem, fix: problem.fix.replace("`carryover review`", "`carryover review --global`") }));
}

/** Masks secrets too, since a message may quote a file name or a parser's error, and those are not masked yet. */
async function toFinding(
  { code, severity }: Check,
  { repairable, target, removes, ...problem }: Problem,
  maskFix: typeof maskSecrets,
): Promise<Finding> {
  const [message, fix] = [await maskSecrets(problem.message), await maskFix(problem.fix)];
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
  const documentsByPath = groupBy(memory.documents, ({ path }) => path);
  const isReadOnly = cachedByText((path) =>
    documentsByPath.get(path)?.some(({ text, file }) => isNotUtf8(path, text) || (file && findGeneratedNotice(text))),
  );
  // Thousands of findings may have the same fix.
  const maskFix = cachedByText(maskSecrets);
  for (const check of checks) {
    for (const problem of await findProblems(memory, check)) {
      if (isSilenced(memory, { code: check.code, path: problem.path, line: problem.line })) continue;
      if (!CODES_FOR_SAMPLES.has(check.code) && isSample(memory, problem.path)) continue;
      const repairable = problem.repairable && !isReadOnly(problem.path);
      findings.push(await toFinding(check, { ...problem, repairable }, maskFix));
    }
  }
  return sortFindings(findings);
}

export const findRepairable = memoize(async (memory: ProjectMemory): Promise<Finding[]> => {
  const checks = CHECKS.filter(({ repair }) => repair);
  return (await diagnose(memory, checks)).filter(({ repairable }) => repairable);
});

export async function draftRepairs(draft: Draft, memory: ProjectMemory, findings: Finding[]): Promise<void> {
  for (const check of CHECKS) {
    const problems = findings.filter(({ code }) => code === check.code);
    if (problems.length > 0) await check.repair?.(draft, problems, memory);
  }
}
