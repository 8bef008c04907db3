import { type CommandSource, scriptCommands } from "../source.ts";

/** Text that only looks like a target: the body of a `define`, and a line that continues another. */
const NOT_A_RULE = /^define\b[\s\S]*?(?:^endef\b|$(?![\s\S]))|\\\r?\n/gm;

const RULE_CHARS = 1000;

/** `build` may only create the folder of that name, and `dev` may install tools where others start a server. */
const hasOtherJob = (name: string, rule: string): boolean =>
  /^[^\n]*\n[ \t]+@?mkdir [^\n&;]*$/.test(rule) || (name === "dev" && /\b(install|sync|develop|build)\b/.test(rule));

const targetReader =
  (tool: string, fileName: RegExp, target: RegExp): CommandSource =>
  (repository) =>
    repository
      .files(fileName)
      .slice(0, 1)
      .flatMap((from) => {
        const text = (repository.text(from) ?? "").replace(NOT_A_RULE, " ");
        const names = [...text.matchAll(target)].flatMap((match) => {
          const rule = text.slice(match.index, match.index + RULE_CHARS).split(/\n(?![ \t])/, 1)[0] ?? "";
          return (match[1]?.split(" ") ?? []).filter((name) => !hasOtherJob(name, rule));
        });
        return scriptCommands(from, [...new Set(names)], (name) => `${tool} ${name}`);
      });

/** `check: FLAGS = -v` sets a variable, and does not define a target. */
export const make = targetReader("make", /^(GNUm|[Mm])akefile$/, /^([\w -]+):(?!:?=|[^#;=\n]*=)/gm);
/** A recipe whose first parameter has no default value cannot be run by its name alone. */
export const just = targetReader(
  "just",
  /^\.?justfile$/i,
  /^@?([\w-]+)(?: (?:\*|[+$]?\w+=)[^:\n\r\u2028\u2029]*| )?:(?!=)/gm,
);
