import path from "node:path";
import { countLines } from "../markdown/lines.ts";
import { parseLoadedText } from "../markdown/loaded-text.ts";
import { estimateTokens } from "../markdown/tokens.ts";
import { errorCode, errorMessage } from "../system/errors.ts";
import { lstatIfExists, MIB, readText, statIfExists } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { storedPath } from "../system/spelling.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import { isTextFile } from "./file-types.ts";
import { type Import, resolveImports } from "./imports.ts";
import { checkExcluded, checkOutsideFile, type LoadPass, type ParsedFile, recordSkipped } from "./load-pass.ts";
import type { InstructionLocation } from "./locations.ts";
import type { SkipReason } from "./skip-reasons.ts";
import type { FileSource, LoadedFile } from "./types.ts";
import { isReadByAgent, isUntrusted } from "./untrusted.ts";

export const MAX_FILE_BYTES = 4 * MIB;
const MAX_IMPORT_DEPTH = 4;

export const measureContent = (content: string): Pick<LoadedFile, "content" | "lines" | "tokens"> => ({
  content,
  lines: countLines(content),
  tokens: estimateTokens(content),
});

export const errorToSkipReason = (error: unknown): SkipReason =>
  errorCode(error) === "too-large" ? ["too-large"] : ["unreadable", errorMessage(error)];

/** Whether anything has this name, even a broken symlink or an entry that cannot be inspected. */
export function entryExists(file: string): boolean {
  try {
    return lstatIfExists(file) !== undefined;
  } catch (error) {
    return errorCode(error) !== "ENOTDIR";
  }
}

async function readImport(pass: LoadPass, parent: LoadedFile, found: Import, depth: number): Promise<LoadedFile[]> {
  const { scope, folder, rule, untrusted } = parent;
  const source: FileSource = {
    path: found.path,
    scope,
    folder,
    reason: `imported by ${parent.path}:${found.line}`,
    importedBy: { path: parent.path, line: found.line },
    ...(rule && { rule }),
    ...(untrusted && { untrusted }),
  };
  if (found.state !== "found") return recordSkipped(pass, source, `import-${found.state}`);
  if (statIfExists(found.path)?.isDirectory()) return recordSkipped(pass, source, "import-folder");
  const skipReason: SkipReason | undefined =
    depth > MAX_IMPORT_DEPTH ? ["import-too-deep"] : checkOutsideFile(pass, source, realPath(found.path));
  return readInstructionFile(pass, { ...source, skipReason }, depth);
}

async function parse(pass: LoadPass, raw: string, real: string): Promise<ParsedFile> {
  const known = pass.parsed.get(real);
  if (known?.raw === raw) return known;
  const text = await parseLoadedText(raw);
  const imports = await resolveImports(text, path.dirname(real), pass.workspace.home);
  const parsed = { raw, yaml: text.yaml, ...measureContent(text.content), imports };
  pass.parsed.set(real, parsed);
  return parsed;
}

async function readExisting(pass: LoadPass, source: FileSource, real: string, depth: number): Promise<LoadedFile[]> {
  const raw = readText(source.path, MAX_FILE_BYTES);
  if (raw === undefined) return recordSkipped(pass, source, "broken-link");
  const parsed = await parse(pass, raw, real);
  const { content, lines, tokens, yaml } = parsed;
  if (!content) return recordSkipped(pass, source, "empty");
  const file: LoadedFile = {
    ...source,
    realPath: storedPath(source.path, real),
    when: pass.when,
    content,
    lines,
    tokens,
  };
  const untrusted = isUntrusted(pass.workspace, source, real);
  // A file's patterns and the paths of its imports would give away part of its text, so they are withheld too.
  if (untrusted && isReadByAgent(pass.workspace)) return [{ ...file, content: "", untrusted, withheld: true }];
  if (source.rule && yaml !== undefined)
    parsed.condition ??= (await import("./rule-front-matter.ts")).parseRuleFrontMatter(yaml);
  Object.assign(file, source.rule && parsed.condition, untrusted && { untrusted });
  if (file.ruleFault) file.reason += `; it always loads, since ${file.ruleFault}`;
  if (isNotUtf8(real, raw)) file.notUtf8 = true;
  const trees = [[file]];
  for (const found of parsed.imports) trees.push(await readImport(pass, file, found, depth + 1));
  return trees.flat();
}

/** Reads a file and then everything that it imports, depth first. */
export async function readInstructionFile(pass: LoadPass, location: InstructionLocation, depth = 0) {
  const { skipReason, ...source } = location;
  if (!entryExists(source.path)) return [];
  const real = realPath(source.path);
  if (pass.seen.has(real)) return [];
  const reason = skipReason ?? checkExcluded(pass, source);
  if (reason) return recordSkipped(pass, source, ...reason);
  pass.seen.add(real);
  if (!isTextFile(source.path)) return recordSkipped(pass, source, "not-text");
  const onError = (error: unknown) => recordSkipped(pass, source, ...errorToSkipReason(error));
  return readExisting(pass, source, real, depth).catch(onError);
}
