// Decides which files in the config folder may be synced as instructions. The same rules apply in both directions, so
// an import line from a remote cannot get a setting, a script or a transcript written or sent.
import { isSafeName, whyTooLarge } from "./syncable.ts";

/** Only prose is synced. A host or a hook may run any other kind of file, or read it as configuration. */
const PROSE_FILE = /\.(md|txt|text|rst|adoc|asciidoc|org)$/i;

/** The names at the top of the config folder under which Claude Code keeps configuration, code or its own records. */
const CLAUDE_CODE_NAMES = new Set(
  `agents commands hooks loop.md output-styles plugins routines scheduled-tasks skills themes workflows bin local
  agent-memory agent-memory-local memory projects plans sessions session-env tasks teams todos transcripts history jobs
  backups cache chrome daemon debug downloads file-history ide image-cache logs paste-cache shell-snapshots statsig
  telemetry uploads usage-data feedback feedback-bundles worktrees`.split(/\s+/),
);
/** A bare password or key has no shape that the check for secrets could find, so only the file's name gives it away. */
const PRIVATE_NAME = /(^|\/)(settings|history)[./]|(?<![a-z])(credential|secret|token|password|(api)?key)s?(?![a-z])/;

export const NOT_INSTRUCTIONS = "it may be configuration, code or private data";

export const isClaudeCodeName = (name: string): boolean => CLAUDE_CODE_NAMES.has(name) || name.endsWith(".json");

export const USER_FILE = "CLAUDE.md";
export const RULES_FOLDER = "rules";

/** Whether a host loads this file even if nothing imports it. */
export const loadsWithoutImport = (name: string): boolean =>
  name === USER_FILE || (name.startsWith(`${RULES_FOLDER}/`) && name.endsWith(".md"));

/** Explains why a file cannot be synced, or returns undefined if it can. `name` is relative to the config folder. */
export function whyNotInstruction(name: string, size = 0): string | undefined {
  if (name.startsWith("../")) return "it is outside the config folder";
  // Some disks also treat letters such as "ſ" and "ı" as their ASCII counterparts.
  const folded = name.normalize("NFKC").toUpperCase().toLowerCase();
  const [top = "", written] = [folded.split("/")[0], name.split("/")[0]];
  const isPrivate = !name.endsWith(".md") && PRIVATE_NAME.test(folded);
  if (isClaudeCodeName(top) || isPrivate || !PROSE_FILE.test(name) || `/${name}`.includes("/."))
    return NOT_INSTRUCTIONS;
  const lookalike = [USER_FILE, RULES_FOLDER].find((known) => known.toLowerCase() === top && known !== written);
  if (lookalike) return `its name differs from ${lookalike} only in case`;
  return isSafeName(`${name}.md`) ? whyTooLarge(size) : "its name is not valid on every operating system";
}
