import path from "node:path";
import { countLines } from "../markdown/lines.ts";
import { loadedText } from "../markdown/loaded-text.ts";
import { estimateTokens } from "../markdown/tokens.ts";
import { causeOf, codeOf } from "../system/errors.ts";
import { lstatOf, MIB, readText, statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { isNotUtf8 } from "../system/text.ts";
import type { Obstacle } from "./causes.ts";
import { isTextFile } from "./file-types.ts";
import { type Import, importsOf } from "./imports.ts";
import { outsideObstacle, type ParsedFile, type Pass, skip } from "./pass.ts";
import type { Place } from "./places.ts";
import type { LoadedFile, Source } from "./types.ts";
import { isReadByAgent, isUntrusted } from "./untrusted.ts";

export const MAX_FILE_BYTES = 4 * MIB;
const MAX_HOPS = 4;

export const sized = (content: string): Pick<LoadedFile, "content" | "lines" | "tokens"> => ({
  content,
  lines: countLines(content),
  tokens: estimateTokens(content),
});

export function obstacleOf(error: unknown): Obstacle {
  return codeOf(error) === "too-large" ? ["too-large"] : ["unreadable", causeOf(error)];
}

/** Whether anything has this name, even a broken symlink or an entry that cannot be inspected. */
export function isPresent(file: string): boolean {
  try {
    return lstatOf(file) !== undefined;
  } catch (error) {
    return codeOf(error) !== "ENOTDIR";
  }
}

async function readImport(pass: Pass, parent: LoadedFile, found: Import, hops: number): Promise<LoadedFile[]> {
  const { scope, folder, rule, untrusted } = parent;
  const source: Source = {
    path: found.path,
    scope,
    folder,
    reason: `imported by ${parent.path}:${found.line}`,
    importedBy: { path: parent.path, line: found.line },
    ...(rule && { rule }),
    ...(untrusted && { untrusted }),
  };
  if (found.state !== "found") return skip(pass, source, `import-${found.state}`);
  if (statOf(found.path)?.isDirectory()) return skip(pass, source, "import-folder");
  const skipReason: Obstacle | undefined =
    hops > MAX_HOPS ? ["import-too-deep"] : outsideObstacle(pass, source, realPath(found.path));
  return readFile(pass, { ...source, skipReason }, hops);
}

async function parse(pass: Pass, raw: string, real: string): Promise<ParsedFile> {
  const known = pass.parsed.get(real);
  if (known?.raw === raw) return known;
  const text = await loadedText(raw);
  const imports = await importsOf(text, path.dirname(real), pass.workspace.home);
  const parsed = { raw, yaml: text.yaml, ...sized(text.content), imports };
  pass.parsed.set(real, parsed);
  return parsed;
}

async function readExisting(pass: Pass, source: Source, real: string, hops: number): Promise<LoadedFile[]> {
  const raw = readText(source.path, MAX_FILE_BYTES);
  if (raw === undefined) return skip(pass, source, "broken-link");
  const parsed = await parse(pass, raw, real);
  const { content, lines, tokens, yaml } = parsed;
  if (!content) return skip(pass, source, "empty");
  const file: LoadedFile = { ...source, realPath: real, when: pass.when, content, lines, tokens };
  const untrusted = isUntrusted(pass.workspace, source, real);
  // A file's patterns and the paths of its imports would give away part of its text, so they are withheld too.
  if (untrusted && isReadByAgent(pass.workspace)) return [{ ...file, content: "", untrusted, withheld: true }];
  if (source.rule && yaml !== undefined) parsed.condition ??= (await import("./condition.ts")).conditionOf(yaml);
  Object.assign(file, source.rule && parsed.condition, untrusted && { untrusted });
  if (isNotUtf8(real, raw)) file.notUtf8 = true;
  const trees = [[file]];
  for (const found of parsed.imports) trees.push(await readImport(pass, file, found, hops + 1));
  return trees.flat();
}

/** Reads a file and then everything that it imports, depth first. */
export async function readFile(pass: Pass, { skipReason, ...source }: Place, hops = 0): Promise<LoadedFile[]> {
  if (!isPresent(source.path)) return [];
  const real = realPath(source.path);
  if (pass.seen.has(real)) return [];
  if (skipReason) return skip(pass, source, ...skipReason);
  const glob = source.scope !== "managed" && pass.excludes(source.path);
  if (glob) return skip(pass, source, "excluded", glob);
  pass.seen.add(real);
  if (!isTextFile(source.path)) return skip(pass, source, "not-text");
  return readExisting(pass, source, real, hops).catch((error) => skip(pass, source, ...obstacleOf(error)));
}
