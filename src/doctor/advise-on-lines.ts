// Adds to the lines that `why` found what the checks know of them.
import path from "node:path";
import type { Explanation } from "../context/explanation.ts";
import { valueAt } from "../system/files.ts";
import { clip } from "../system/format.ts";
import { findContradictions } from "./evidence/statements/contradictions.ts";
import { findDenyRules } from "./evidence/statements/deny-rules.ts";
import { readSentences, type Sentence } from "./evidence/statements/sentences.ts";
import type { ProjectMemory } from "./project-memory.ts";

function suggestDenyRules(memory: ProjectMemory, sentences: Sentence[]): Explanation["deny"] {
  const { settings, configDir, checkout } = memory.workspace;
  const existing = settings.flatMap(({ values }) => valueAt(values, "permissions", "deny") ?? []);
  const spellings = new Set(existing.map((rule) => String(rule).replace(/:\*\)$/, " *)")));
  const rules = sentences.flatMap((one) => findDenyRules(memory, one)).filter((rule) => !spellings.has(rule));
  if (rules.length === 0) return undefined;
  const scope = sentences[0]?.document.file?.scope;
  // A personal instruction or a note must not bind the whole team.
  const name = scope === "project" ? "settings.json" : "settings.local.json";
  const file = scope === "user" ? path.join(configDir, "settings.json") : path.join(checkout, ".claude", name);
  return { rules, path: file };
}

export function adviseOnLine(memory: ProjectMemory, explanation: Explanation): Explanation {
  const { line, reaches } = explanation;
  const document = memory.documentsByPath.get(explanation.path);
  if (!document || !line || reaches === "never") return explanation;
  // A sentence has the number of its paragraph's first line.
  const earlier = readSentences(document).filter((one) => one.line <= line);
  const own = earlier.filter((one) => one.line === earlier.at(-1)?.line && line <= one.lastLine);
  const isOwn = (one: Pick<Sentence, "document" | "line">): boolean =>
    one.document === document && one.line === own[0]?.line;
  const pair = findContradictions(memory).find((both) => both.some(isOwn));
  const other = pair?.find((one) => !isOwn(one));
  // Which of two contradicting lines is right is for the user to say.
  const deny = !other && suggestDenyRules(memory, own);
  return {
    ...explanation,
    ...(other && { contradictedBy: { path: other.document.path, line: other.line, text: clip(other.text, 200) } }),
    ...(deny && { deny }),
  };
}
