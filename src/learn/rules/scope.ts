// Decides where a proposed instruction belongs: in the user's file, in the project's file or in a path rule.
import fs from "node:fs";
import path from "node:path";
import type { Statement } from "./statements.ts";

export interface Placement {
  scope: "user" | "project" | "rule";
  /** The patterns, if the scope is "rule". */
  paths?: string[];
}

const PERSONAL_PREFERENCE =
  /\bI (?:\w+ly )?(?:prefer|like|hate|dislike|can't stand|don't like)|\bI'd rather|\b(?:call|tell|address|to) me\b|\byour (?:answers|replies|responses|summaries)|\b(?:apologi[sz]|flatter|sycophan|preamble|recap)|\b(?:answer|reply|respond|speak|talk) (?:in|briefly)|\b(?:answers|replies) (?:short|brief)/i;
const TEAM = /\b(?:we|our|this (?:repo|project|codebase))/i;
const FOLDER =
  // recheck-ignore: it sees one sentence, of 400 characters at most.
  /(?<![\w./:~-])(?:\.\/)?((?:\w[\w.-]*\/)+(?:[\w-]+(?![\w/-]|\.\w))?)|\b([\w-]+)`? (?:folder|directory|dir)\b/g;
/** A path rule loads when a file in its folder is read, which is too late for saying what to put in the folder. */
const DESTINATION = /\b(?:go(?:es)?|put|belongs?|lives?|move|place|save|import)\b.{0,400}\b(?:in|into|under|to|from) /i;

function findMentionedFolders({ line }: Statement, checkout: string): string[] {
  const named = [...line.matchAll(FOLDER)].map((match) => (match[1] ?? match[2] ?? "").replace(/\/$/, ""));
  return named.filter((name) => fs.existsSync(path.join(checkout, name, path.sep)));
}

export function choosePlacement(group: Statement[], checkout: string): Placement {
  const says = (pattern: RegExp): boolean => group.some(({ line }) => pattern.test(line));
  if (new Set(group.flatMap(({ project }) => project ?? [])).size > 1) return { scope: "user" };
  const named = group.map((statement) => findMentionedFolders(statement, checkout));
  const [folder, ...others] = new Set(named.flat());
  const isAboutOneFolder = others.length === 0 && named.filter((some) => some.length > 0).length >= group.length / 2;
  if (folder && isAboutOneFolder && !says(DESTINATION)) return { scope: "rule", paths: [`${folder}/**`] };
  return { scope: says(PERSONAL_PREFERENCE) && !says(TEAM) ? "user" : "project" };
}
