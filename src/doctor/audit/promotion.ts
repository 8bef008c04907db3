import type { Destination } from "../../upkeep/instruction-target.ts";
import type { NoteDocument } from "../document.ts";
import { hasPath } from "../evidence/checkout/file-tree.ts";
import { findReferences } from "../evidence/mentions/references.ts";
import { readOpening } from "../evidence/statements/sentences.ts";
import { isGlobal, type ProjectMemory } from "../project-memory.ts";

export type Promotion = Pick<Destination, "to" | "paths">;

const STANDING_RULE = /^(?:(?:in|under|for) \S+ )?(?:always|never|do not|don['’]t)\b|\bmust (?:always|never)\b/i;
const PERSONAL = /\b(?:I|me|my|the user|answers?|repl(?:y|ies)|responses?|summar\w+|emojis?)\b/i;
const MAX_CHARS = 600;

/** Suggests an instruction file for a short standing rule, because the agent might never open the note. */
export function suggestPromotion(memory: ProjectMemory, document: NoteDocument): Promotion | undefined {
  const rule = readOpening(document).text ?? "";
  if (!STANDING_RULE.test(rule) || document.body.length > MAX_CHARS || document.secrets.length > 0) return undefined;
  // A global note is already in every session's index.
  if (isGlobal(memory)) return undefined;
  if (document.note.type === "user" || PERSONAL.test(rule)) return { to: "user" };
  const [folder, ...others] = findReferences(memory, document).map(({ name }) => name.replace(/^\.\/|\/$/g, ""));
  const isAboutOneFolder =
    folder && others.length === 0 && !folder.includes(".") && hasPath(memory, folder) && /\b(in|under)\b/i.test(rule);
  return isAboutOneFolder ? { to: "rule", paths: [`${folder}/**`] } : { to: "project" };
}
