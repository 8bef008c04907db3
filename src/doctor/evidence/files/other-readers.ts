// Recognizes an AGENTS.md that is not written for Claude Code in this project, so that nothing is lost if it is skipped.
import path from "node:path";
import { findGeneratedNotice } from "../../../markdown/generated.ts";
import { readTextOrEmpty } from "../../../system/files.ts";
import { isInside, relativePosix } from "../../../system/paths.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { readFileTree } from "../checkout/file-tree.ts";

/** A file in another tool's hidden folder is for that tool, and one among assets is shipped with the program. */
const OTHER_FOLDER =
  /(?:^|\/)(?:\.(?!github\/|claude\/)\w[\w-]*\/|(?:assets|resources|rules|prompts|templates)\/AGENTS)/;

const OPENING_CHARS = 500;
const DERIVED =
  /\b(?:(?:generated|derived|distilled|copied|synced|adapted) from|(?:copy|mirror|summary) of|mirrors) \W{0,3}CLAUDE\.md/i;
/** One agent is named, and no list of agents follows. */
const ADDRESSES_ONE_AGENT =
  /\b(?:you are|(?:guidance|instructions)(?: and \w{1,20})? (?:to|for)) (?:OpenAI )?(?:Codex|Gemini|Copilot|Cursor)\b(?!(?: CLI)?(?:, (?!an? )| and\b| or\b|\/))|\bCodex-(?:specific|only)/i;

const MANIFEST = /(?:^|\/)(?:package\.json|Directory\.Build\.props)$|\.csproj$/;
const PUBLISHES_GUIDE = /Include="AGENTS\.md"|"files": ?\[[^\]]{0,1000}"AGENTS\.md"/;

/** Lists the folders whose packages are published with their AGENTS.md, as a guide for the packages' users. */
const listPublishingFolders = memoize((memory: ProjectMemory): string[] =>
  readFileTree(memory)
    .files.filter((name) => MANIFEST.test(name))
    .map((name) => path.join(memory.workspace.checkout, name))
    .filter((file) => PUBLISHES_GUIDE.test(readTextOrEmpty(file)))
    .map((file) => path.dirname(file)),
);

export function isForOtherReaders(memory: ProjectMemory, file: string, text: string): boolean {
  const [name, opening] = [relativePosix(memory.workspace.cwd, file), text.slice(0, OPENING_CHARS)];
  if (OTHER_FOLDER.test(name) || DERIVED.test(opening) || ADDRESSES_ONE_AGENT.test(opening)) return true;
  if (findGeneratedNotice(text)?.includes("CLAUDE.md")) return true;
  // The top-level file is for contributors, even if it is published.
  return name.includes("/") && listPublishingFolders(memory).some((folder) => isInside(folder, file));
}
