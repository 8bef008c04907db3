// Turns a sentence that forbids a command or a path outright into Claude Code's permission rules for it.
import path from "node:path";
import { isFile } from "../../../system/files.ts";
import { codeSpans, withoutCodeSpans } from "../../../text/code-spans.ts";
import type { ProjectMemory } from "../../project-memory.ts";
import { hasPath, readFileTree } from "../checkout/file-tree.ts";
import { PROJECT_PART } from "./directives.ts";
import type { Sentence } from "./sentences.ts";

const BAN =
  /^(?:(?:important|critical):\s)?(?:you )?(?:never|do not|don['’]t|must not|must never) (?:ever |manually |directly |hand-)?(run|execute|use|edit|modify|change|touch|write to|read):? (?=`)/i;
const LISTED_SPANS = /^`[^`]{1,200}`(?:,? (?:or |and )?`[^`]{1,200}`){0,9}/;
/** Any other words after the list, such as "in production", make the ban narrower than a permission rule is. */
const END_OF_BAN = /^(?:[.!;]|$| [—–-] |,? (?:because|use) )/;
const BY_HAND = /^ (?:by hand|manually|directly)/;
const EXCEPTION =
  /\b(?:unless|except|exceptions?|if|when|while|during|without|until|before|after|only|ask|yourself)\b/i;
/** After "use", and as a single word, code is a command only if it starts with one of these. */
const PROGRAM =
  /^(?:git|gh|npm|npx|pnpm|yarn|bun|pip3?|poetry|uv|cargo|docker|kubectl|helm|terraform|sudo|su|rm|curl|wget|ssh|chmod)(?: |$)/;
const PLAIN_COMMAND = /^(?:\.\/)?[a-z][\w./:=@ -]*$/;
const PLAIN_PATH = /^[\w.*][\w./*-]*$/;

function toCommandRule(verb: string, command: string, passage: string): string[] {
  const isCommand = PROGRAM.test(command) || (verb !== "use" && /^\.\/| /.test(command));
  // The rule matches every command that starts this way, so it would also block a longer one that the text recommends.
  const hasLongerForm = codeSpans(passage).some((other) => other.startsWith(`${command} `));
  return isCommand && PLAIN_COMMAND.test(command) && !hasLongerForm ? [`Bash(${command} *)`] : [];
}

/** Patterns work as in .gitignore, and a leading slash stands for the project's top folder. */
function toPathPattern(memory: ProjectMemory, written: string): string | undefined {
  const name = written.replace(/^\.\/|\/$/g, "");
  if (!PLAIN_PATH.test(name) || name.includes("..")) return undefined;
  const isFolder = written.endsWith("/") || !isFile(path.join(memory.workspace.checkout, name));
  if (hasPath(memory, name)) return isFolder ? `/${name}/**` : `/${name}`;
  if (name.includes("/"))
    return name.includes("*") && hasPath(memory, name.split("/")[0] ?? "") ? `/${name}` : undefined;
  const isFileName = /^\*.*\.\w|^\.env\b/.test(name) || (name.includes(".") && readFileTree(memory).byName.has(name));
  return isFileName && !written.endsWith("/") ? `**/${name}` : undefined;
}

/** Returns nothing unless the text shows exactly what is forbidden, always and in the whole project. */
export function findDenyRules(memory: ProjectMemory, { text, passage, heading, intro, document }: Sentence): string[] {
  const { file } = document;
  const [ban, written] = BAN.exec(text) ?? [];
  if (!ban || !written || (file && file.when !== "start")) return [];
  if (EXCEPTION.test(withoutCodeSpans(`${heading} ${intro} ${passage}`))) return [];
  if (PROJECT_PART.test(`${heading} ${intro}`)) return [];
  const verb = written.toLowerCase();
  const [list = ""] = LISTED_SPANS.exec(text.slice(ban.length)) ?? [];
  const rest = text.slice(ban.length + list.length);
  if (["run", "execute", "use"].includes(verb))
    return END_OF_BAN.test(rest) && !/directly|manually/i.test(ban)
      ? codeSpans(list).flatMap((command) => toCommandRule(verb, command, passage))
      : [];
  // A path in the user's own file, or in one above the project, is not relative to this project.
  const isProjectFile = !file || (/project|local/.test(file.scope) && file.folder === memory.workspace.checkout);
  if (!isProjectFile || !END_OF_BAN.test(rest.replace(BY_HAND, ""))) return [];
  const patterns = codeSpans(list).flatMap((name) => toPathPattern(memory, name) ?? []);
  return patterns.map((pattern) => `${verb === "read" ? "Read" : "Edit"}(${pattern})`);
}
