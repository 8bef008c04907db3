import type { Destination } from "../../upkeep/instruction-target.ts";
import type { NoteDocument } from "../document.ts";
import { hasPath } from "../evidence/file-tree.ts";
import { findReferences } from "../evidence/references.ts";
import { readSentences } from "../evidence/sentences.ts";
import type { ProjectMemory } from "../project-memory.ts";

export type Promotion = Pick<Destination, "to" | "paths">;

const STANDING_RULE = /^(?:(?:in|under|for) \S+ )?(?:always|never|do not|don['’]t)\b|\bmust (?:always|never)\b/i;
const PERSONAL = /\b(?:I|me|my|the user|answers?|repl(?:y|ies)|responses?|summar\w+|emojis?)\b/i;
const MAX_CHARS = 600;

/** A note is read only if the agent thinks of it. A short rule that must always hold belongs where it always loads. */
export function suggestPromotion(subject: ProjectMemory, document: NoteDocument): Promotion | undefined {
  const rule = readSentences(document)[0]?.text ?? "";
  if (!STANDING_RULE.test(rule) || document.body.length > MAX_CHARS || document.secrets.length > 0) return undefined;
  if (document.note.type === "user" || PERSONAL.test(rule)) return { to: "user" };
  const [only, ...others] = findReferences(subject, document).map(({ name }) => name.replace(/^\.\/|\/$/g, ""));
  const isFolder =
    only && others.length === 0 && !only.includes(".") && hasPath(subject, only) && /\b(in|under)\b/i.test(rule);
  return isFolder ? { to: "rule", paths: [`${only}/**`] } : { to: "project" };
}
