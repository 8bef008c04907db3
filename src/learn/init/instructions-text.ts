import { MASK, maskSecrets } from "../../secrets/index.ts";
import { groupBy } from "../../system/collections.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Commands, findCommands } from "./commands.ts";
import { findGenerated } from "./generated.ts";
import { findOtherRules, type OtherRule } from "./other-rules.ts";
import { findPurpose } from "./purpose.ts";
import { Repository } from "./repository.ts";
import type { RepositoryCommand } from "./source.ts";

/** The facts that `init` can read from a repository's files. */
export interface RepositoryFacts extends Commands {
  name: string;
  purpose?: string;
  /** Set if `purpose` is only the line that the README opens with, which need not say what the project is. */
  purposeIsQuoted?: true;
  generated: string[];
  otherRules: OtherRule[];
  /** The reasons why files were skipped. */
  problems: string[];
}

const MAX_COPIED_LINES = 12;
const MAX_RULES = 12;

export async function readFacts(workspace: Workspace): Promise<RepositoryFacts> {
  const repository = new Repository(workspace);
  const facts = {
    ...(await findPurpose(repository)),
    ...findCommands(repository),
    generated: findGenerated(repository),
    otherRules: findOtherRules(repository).slice(0, MAX_RULES),
    problems: [...repository.problems],
  };
  if (facts.purpose) facts.purpose = await maskSecrets(facts.purpose);
  for (const list of ["commands", "ci"] as const) {
    for (const command of facts[list]) command.run = await maskSecrets(command.run);
    // A command with a part masked cannot be run.
    facts[list] = facts[list].filter(({ run }) => !run.includes(MASK));
  }
  for (const rule of facts.otherRules) rule.text = await maskSecrets(rule.text);
  return facts;
}

const code = (text: string): string => `\`${text.replace(/[`\n]/g, " ")}\``;
const codeList = (texts: string[]): string => texts.map(code).join(", ");
/** Puts `@scope/package` in backticks, because it would otherwise be read as an import. */
const escapeImports = (text: string): string =>
  text.replace(/`[^`]*`|(?<!\S)(@\S*\w)/g, (all, name) => (name ? code(name) : all));
const section = (title: string, parts: string[], gap = "\n"): string[] =>
  parts.length > 0 ? [`## ${title}\n\n${parts.join(gap)}`] : [];

/** Copies a short rule of another tool. A long one stays in its file, which is imported or referred to. */
function renderRule({ from, text, always, paths }: OtherRule): string {
  const body = text.replace(/^#.*\n+(?=[^#\s])/, "");
  const isShort = body.split("\n").length <= MAX_COPIED_LINES && body.length < 1000 && !/^#|@|```|<!--/m.test(body);
  if (paths)
    return isShort
      ? `For ${codeList(paths)}, from ${code(from)}:\n\n${body}`
      : `For ${codeList(paths)}, read ${code(from)}.`;
  if (!always) return `Where it applies, read ${code(from)}.`;
  if (isShort) return `From ${code(from)}:\n\n${body}`;
  return /^[\w./-]+\.md$/.test(from) ? `@./${from}` : `Read ${code(from)} first.`;
}

/** A command is not labelled with its job, because that is only a guess from its name. */
const listCommands = (commands: RepositoryCommand[]): string[] => commands.map(({ run }) => `- ${code(run)}`);

/** Says that these commands are not the repository's own, so that an agent does not insist on them. */
const listAssumed = (commands: RepositoryCommand[]): string[] =>
  [...groupBy(commands, ({ from }) => from)].map(
    ([from, all]) => `- For ${code(from)}: ${codeList(all.map(({ run }) => run))}`,
  );

/** Returns "" if there is nothing to say. `imports` are paths relative to the top of the repository. */
export function renderInstructions(facts: RepositoryFacts, imports: string[] = []): string {
  const { name, purpose, purposeIsQuoted, ci, generated, otherRules } = facts;
  const commands = facts.commands.filter(({ assumed }) => !assumed);
  const references = facts.references.map(
    ({ heading, from }) => `- ${heading ? `"${escapeImports(heading)}" in ` : ""}${code(from)}`,
  );
  const generatedLines =
    generated.length > 0 ? [`The repository marks these as generated: ${codeList(generated)}.`] : [];
  const parts = [
    ...(purpose ? [`${purposeIsQuoted ? "The README opens with:\n\n> " : ""}${escapeImports(purpose)}`] : []),
    ...imports.map((file) => `@${file}`),
    ...section("Commands", listCommands(commands)),
    ...section(commands.length > 0 ? "CI also runs" : "CI runs", listCommands(ci)),
    ...section("On building and testing, see", references),
    ...section(
      "Toolchain defaults, not checked for this project",
      listAssumed(facts.commands.filter(({ assumed }) => assumed)),
    ),
    ...section("Generated files", generatedLines),
    ...section("Rules", otherRules.map(renderRule), "\n\n"),
  ];
  return parts.length > 0 ? `# ${escapeImports(name)}\n\n${parts.join("\n\n")}\n` : "";
}
