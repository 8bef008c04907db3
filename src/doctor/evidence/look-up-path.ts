import fs from "node:fs";
import path from "node:path";
import { hasTextExtension } from "../../instructions/file-types.ts";
import { isInside, relativePosix, resolveFrom } from "../../system/paths.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { hasPath, isIgnored, type Presence, readFileTree } from "./file-tree.ts";
import { listPackageNames } from "./manifests.ts";
import type { PathMention } from "./paths.ts";

/** What a build, an install or each developer makes, and a fresh clone lacks. */
const MADE_LOCALLY =
  /(?:^|\/)(?:node_modules|dist|build|out|target|obj|coverage|vendor|tmp|temp|logs?|generated|venv|__pycache__|\.(?!github\/|claude\/(?:(?:rules|commands|agents|skills|hooks)\/|[\w-]+\.md$))\w[\w.-]*)(?:\/|$)|\.local\b|\.(?:log|lock|env|db|sqlite)$/;
const DOMAIN = /^(?:[\w-]+\.)+(?:com|org|net|io|dev|app|ai|co|sh|in|rs)\//;
const USUAL_FOLDER = /^(?:src|lib|app|apps|packages|scripts?|tools|docs?|tests?|config|cmd|internal|pkg)\//;
const SHELL_SCRIPT = /^\w[\w-]*\.(?:sh|bash|ps1)$/;
/** Unlike `process.env`, `res.json` or `Node.js`, and unlike an agent's own files, which lie outside too. */
const SURELY_A_FILE = /^(?!CLAUDE|AGENTS|MEMORY|SKILL)\w.*\.(?:md|tsx?|jsx|[cm]js|config\.js|py|rs|go|rb|toml|ya?ml)$/;
const OTHER_EXTENSION = /\.(?:mdx|mdc|tf|prisma|jsonc|jsonl|ipynb|csproj|sln|hcl|nix|zig|png|svg|pdf)$/;

/** Each ending of each path, such as `b/c.ts` of `a/b/c.ts`, and the same without its extension. People shorten paths. */
export const listPathSuffixes = memoize((subject: ProjectMemory): Set<string> => {
  const endings = new Set<string>();
  for (const name of [...readFileTree(subject).byName.values()].flat()) {
    const stem = name.replace(/(?<=[^/])\.[^/.]*$/, "");
    for (let at = 0; at >= 0; at = name.indexOf("/", at) + 1 || -1) endings.add(name.slice(at)).add(stem.slice(at));
  }
  return endings;
});

export const listExtensions = memoize(
  (subject: ProjectMemory) => new Set(readFileTree(subject).files.flatMap((name) => path.extname(name) || [])),
);

/** Whether the folders of `name` come in order on the way to a file of its name: people skip folders too. */
function isAbridged(name: string, full: string): boolean {
  const parts = full.split("/");
  let at = 0;
  return name.split("/").every((part) => {
    at = parts.indexOf(part, at) + 1;
    return at > 0;
  });
}

function lookUpInTree(
  subject: ProjectMemory,
  name: string,
  { linked, cited, name: written }: PathMention,
): Presence | undefined {
  const { byName, unscanned: closed, complete } = readFileTree(subject);
  const endings = listPathSuffixes(subject);
  // TypeScript imports a `.ts` file as `.js`.
  if (endings.has(name) || [".ts", ".tsx"].some((ending) => endings.has(name.replace(/\.js$/, ending))))
    return { found: true };
  const [first = "", ...rest] = name.split("/");
  const isFile =
    hasTextExtension(name) || OTHER_EXTENSION.test(name) || listExtensions(subject).has(path.extname(name));
  const isClosed = closed.some((dir) => name.startsWith(`${dir}/`) || first === path.posix.basename(dir));
  if (!complete || isClosed || MADE_LOCALLY.test(name) || DOMAIN.test(name)) return undefined;
  // As in `CLAUDE.md/AGENTS.md`, the slash may stand for "or".
  if (name.split("/").slice(0, -1).some(hasTextExtension)) return undefined;

  const namesakes = byName.get(path.posix.basename(name)) ?? [];
  if (!linked && !hasPath(subject, first) && namesakes.some((full) => isAbridged(name, full))) return undefined;
  const gone = { found: false, ...(isFile && namesakes.length === 1 && { suggestion: namesakes[0] }) };
  if (linked) return isFile || written.endsWith("/") ? gone : undefined;
  if (rest.length === 0) return SHELL_SCRIPT.test(name) || (cited && SURELY_A_FILE.test(name)) ? gone : undefined;
  const isAtTop = hasPath(subject, first) || USUAL_FOLDER.test(name);
  if (!isAtTop && (listPackageNames(subject).has(first) || /^index\./.test(rest.join()))) return undefined;
  const isFolder = isAtTop && (written.endsWith("/") || USUAL_FOLDER.test(name)) && !path.extname(name);
  return isFile || isFolder ? { ...gone, hasUnknownRoot: !isAtTop && !byName.has(first) } : undefined;
}

/** Whether the project has the path, as seen from any of `bases` or as the end of a longer one. */
export function lookUpPath(
  subject: ProjectMemory,
  mention: PathMention,
  bases: string[],
  inNote: boolean,
): Presence | undefined {
  const { checkout, home } = subject.workspace;
  // A note's links and bare names lead to other notes.
  if (inNote && (mention.linked || !mention.name.includes("/")) && mention.name.endsWith(".md")) return undefined;
  const places = bases.map((base) => resolveFrom(base, mention.name, home)).filter((file) => isInside(checkout, file));
  if (!places[0]) return undefined;
  if (places.some((file) => fs.existsSync(file))) return { found: true };
  const isAnchored = /^(~?\/|\.\.\/)/.test(mention.name);
  if (isAnchored && mention.name.startsWith("..") && !mention.linked) return undefined;
  const name = isAnchored ? relativePosix(checkout, places[0]) : mention.name.replace(/^\.\/|\/$/g, "");
  const presence = lookUpInTree(subject, name, mention);
  return presence?.found === false && isIgnored(subject, name) ? undefined : presence;
}
