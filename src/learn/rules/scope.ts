import fs from "node:fs";
import path from "node:path";
import type { Statement } from "./statements.ts";

export interface Placement {
  scope: "user" | "project" | "rule";
  /** A rule's patterns. */
  paths?: string[];
}

const TASTE =
  /\bI (?:\w+ly )?(?:prefer|like|hate|dislike|can't stand|don't like)|\bI'd rather|\b(?:call|tell|address|to) me\b|\byour (?:answers|replies|responses|summaries)|\b(?:apologi[sz]|flatter|sycophan|preamble|recap)|\b(?:answer|reply|respond|speak|talk) (?:in|briefly)|\b(?:answers|replies) (?:short|brief)/i;
const TEAM = /\b(?:we|our|this (?:repo|project|codebase))/i;
const FOLDER =
  // recheck-ignore: it sees one sentence, of 400 characters at most.
  /(?<![\w./:~-])(?:\.\/)?((?:\w[\w.-]*\/)+(?:[\w-]+(?![\w/-]|\.\w))?)|\b([\w-]+)`? (?:folder|directory|dir)\b/g;
/** A rule loads when a file in its folder is read, which is too late for one that says what to put there. */
const DESTINATION = /\b(?:go(?:es)?|put|belongs?|lives?|move|place|save|import)\b.{0,400}\b(?:in|into|under|to|from) /i;

function foldersIn({ line }: Statement, checkout: string): string[] {
  const named = [...line.matchAll(FOLDER)].map((match) => (match[1] ?? match[2] ?? "").replace(/\/$/, ""));
  return named.filter((name) => fs.existsSync(path.join(checkout, name, path.sep)));
}

export function choosePlacement(group: Statement[], checkout: string): Placement {
  const says = (pattern: RegExp): boolean => group.some(({ line }) => pattern.test(line));
  if (new Set(group.flatMap(({ project }) => project ?? [])).size > 1) return { scope: "user" };
  const named = group.map((statement) => foldersIn(statement, checkout));
  const [folder, ...others] = new Set(named.flat());
  const isAboutIt = others.length === 0 && named.filter((some) => some.length > 0).length >= group.length / 2;
  if (folder && isAboutIt && !says(DESTINATION)) return { scope: "rule", paths: [`${folder}/**`] };
  return { scope: says(TASTE) && !says(TEAM) ? "user" : "project" };
}
