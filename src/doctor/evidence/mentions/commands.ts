// Finds commands that run a package script, a make target or a just recipe, and checks that the project defines them.
import { codeSpans, withoutCodeSpans } from "../../../text/code-spans.ts";
import { wordSet } from "../../../text/patterns.ts";
import type { TextLine } from "../../lines.ts";
import type { ProjectMemory } from "../../project-memory.ts";
import { type Presence, readFileTree } from "../checkout/file-tree.ts";
import { listJustRecipes, listMakeTargets, listPackageNames, listScripts } from "../checkout/manifests.ts";

export interface CommandMention {
  written: string;
  tool: string;
  name: string;
  /** The command includes `run`, so the name cannot be one of the tool's built-in commands. */
  hasRun: boolean;
}

const SHELL_LANGUAGE = /^(|sh|bash|zsh|shell|console|fish|powershell|ps1|cmd)$/;
const FLAGS = String.raw`(?:(?:-[CFwf]|--(?:filter|workspace|prefix|dir|cwd|file))[ =]\S+ +|-{1,2}[\w=-]+ +){0,4}`;
const NAME = String.raw`([a-zA-Z](?:[\w:.-]*\w)?)(?![\w:/*<{[$=|-]|\.[\w*])`;
const IN_CODE = new RegExp(
  String.raw`(?:^|[;&|(] *)(?:\w+=\S{0,200} +){0,20}((npm|pnpm|yarn|bun|make|just) +${FLAGS}(run(?:-script)? +${FLAGS})?${NAME})`,
  "g",
);
/** In prose, only `npm run NAME` and the like count, because "make" and "just" are ordinary words. */
const IN_PROSE = new RegExp(String.raw`\b((npm|pnpm|yarn|bun) (run )${NAME})`, "g");

const BUILT_IN =
  wordSet(`add approve-builds audit bin cache catalog ci config constraints create dedupe deploy dlx doctor env exec
  explain fetch global help i import info init install licenses link list ll ln login logout ls node npm outdated pack patch
  patch-commit plugin pm prune publish rb rebuild recursive remove rm root run self-update set setup store un uninstall unlink
  up update upgrade upgrade-interactive version view whoami why workspace workspaces x`);
/** Programs that come from a package with a different name. */
const PROGRAMS = wordSet("tsc tsgo ng sv nest commit");
const NOT_A_NAME = wordSet("script scripts command commands target name foo x xxx and or to for with is the sure it");

/** Returns the command on a line of a fenced shell block, without its prompt or comment. */
export const shellText = ({ text, fence }: TextLine): string | undefined =>
  fence !== undefined && SHELL_LANGUAGE.test(fence) ? text.replace(/^\s*[$>] |(^|\s)#.*/g, "").trim() : undefined;

export function findCommandMentions(line: TextLine): CommandMention[] {
  if (!/npm|yarn|bun|make|just/.test(line.text)) return [];
  const code = line.fence === undefined ? codeSpans(line.text) : [shellText(line) ?? ""];
  const prose = line.fence === undefined ? withoutCodeSpans(line.text) : "";
  return [...code.flatMap((text) => [...text.trim().matchAll(IN_CODE)]), ...prose.matchAll(IN_PROSE)]
    .map(([, written = "", tool = "", run, name = ""]) => ({ written, tool, name, hasRun: run !== undefined }))
    .filter(({ name, written }) => !NOT_A_NAME.has(name) && !/--if-present| -[Cf] *(\.\.|[/~$])/.test(written));
}

/** Whether a name that is not a script may be a built-in command or an installed program. */
function mayBeBuiltInOrProgram(memory: ProjectMemory, { tool, name, hasRun }: CommandMention): boolean {
  if (tool === "npm")
    return !hasRun && name !== "test" && !(name === "start" && !readFileTree(memory).byName.has("server.js"));
  if (!hasRun && (BUILT_IN.has(name) || (tool === "bun" && ["test", "build"].includes(name)))) return true;
  const isProgram = (packageName: string): boolean =>
    `/${packageName}`.endsWith(`/${name}`) || packageName.replace(/^@|js\b|s?[/-]cli$/g, "").split("/")[0] === name;
  return name.includes(".") || PROGRAMS.has(name) || [...listPackageNames(memory)].some(isProgram);
}

/** Accepts a definition in any manifest, because instructions seldom say in which folder to run a command. */
export function lookUpCommand(memory: ProjectMemory, command: CommandMention): Presence | undefined {
  const { tool, name, hasRun } = command;
  const isScript = tool !== "make" && tool !== "just";
  const names = (isScript ? listScripts : tool === "make" ? listMakeTargets : listJustRecipes)(memory);
  if (!names || !readFileTree(memory).complete) return undefined;
  if (names.has(hasRun && !isScript ? "run" : name)) return { found: true };
  if (isScript ? mayBeBuiltInOrProgram(memory, command) : hasRun) return undefined;
  const parts = name.split(/[:_-]/);
  const suggestion = [...names].find((other) => other.split(/[:_-]/).some((part) => parts.includes(part)));
  return { found: false, suggestion };
}
