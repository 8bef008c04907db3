import fs from "node:fs";
import path from "node:path";
import { suggestCorrectPath } from "../../instructions/misnamed.ts";
import { countLineEnds } from "../../markdown/lines.ts";
import { INDEX_NAME, indexPath } from "../../notes/names.ts";
import { isInside } from "../../system/paths.ts";
import { normaliseCase, storedPath } from "../../system/spelling.ts";
import { isNotUtf8 } from "../../system/utf8.ts";
import type { Check, Problem } from "../check.ts";
import { isUtf16 } from "../document.ts";
import { hasPath, readFileTree } from "../evidence/checkout/file-tree.ts";
import { DEPENDS_ON_DISK } from "../evidence/files/spelling.ts";
import { filesSkippedFor, type ProjectMemory } from "../project-memory.ts";

/** In these folders, `claude.md` is probably a page about Claude or a sample, and is not meant to load. */
const DOCS_FOLDER = /(^|\/)(\.|_|doc|wiki|content|site|website|blog|page|guide|example|template|fixture|test|prompt)/i;
const MISTYPED = /(^|\/)(?:CLAUDE|(?:CLUADE|CALUDE|CLADUE|CLAUED|CLAUD|CLAUDES)\.md)$/;
// recheck-ignore: the input is a path that exists.
const MISNAMED_RULES_FOLDER = /^(.*\/)?\.claude\/(rule|Rules|RULES)\/.*\.md$/;

/** Teammates whose disks ignore letter case do get such a file, so they may not believe the error. */
function describeOtherDisks(file: string, correctPath = file): string {
  const correct = path.resolve(file, "..", correctPath);
  const differsInCase = correct !== file && normaliseCase(correct) === normaliseCase(file);
  return differsInCase && !fs.existsSync(correct) ? ` It loads ${DEPENDS_ON_DISK}.` : "";
}

const misnamedProblem = (file: string, correctPath: string): Problem => ({
  path: file,
  message: `The agent never sees this file. A file with this name does not load from this folder.${describeOtherDisks(file, correctPath)}`,
  fix: `Rename it to ${correctPath}.`,
});

/** Finds misnamed files below the working folder, where the loader does not look for them. */
function* findMisnamedBelow(memory: ProjectMemory): Generator<Problem> {
  const { checkout, cwd, configDir } = memory.workspace;
  const { files } = readFileTree(memory);
  const loaded = new Set(memory.instructions.map(({ file }) => file.realPath));
  for (const name of files.filter((one) => /claude/i.test(one) || MISTYPED.test(one))) {
    const [file, folder] = [path.join(checkout, name), path.posix.dirname(name)];
    if (!isInside(cwd, file) || loaded.has(storedPath(file))) continue;
    if (MISTYPED.test(name) && !DOCS_FOLDER.test(folder.replace(/^\.(claude)?$/, "")))
      yield misnamedProblem(file, path.join(path.dirname(file), "CLAUDE.md"));
    if (MISNAMED_RULES_FOLDER.test(name))
      yield misnamedProblem(file, path.join(checkout, name.replace(/\.claude\/\w+/, ".claude/rules")));
    const correctPath = path.dirname(file) !== cwd && !DOCS_FOLDER.test(folder) && suggestCorrectPath(file, configDir);
    if (!correctPath || !/claude/i.test(path.basename(name))) continue;
    // A lower-case name among other Markdown pages, with no package.json beside it, is just another page.
    const siblings = files.filter(
      (one) => path.posix.dirname(one) === folder && /^[a-z][\w-]*\.md$/.test(path.basename(one)),
    );
    const isPage = siblings.includes(name) && siblings.length > 1 && !hasPath(memory, `${folder}/package.json`);
    if (!isPage) yield misnamedProblem(file, correctPath);
  }
}

export default {
  code: "never-loaded",
  severity: "error",
  *find(memory) {
    const { folder, notes, indexes, documents, unread } = memory;
    const skipped = filesSkippedFor(memory, "wrong-name", "too-large", "unreadable", "broken-link");
    for (const { path, cause, importedBy, reason, fix = "" } of skipped) {
      if (importedBy && cause === "broken-link") continue;
      const elsewhere = describeOtherDisks(path, suggestCorrectPath(path, memory.workspace.configDir));
      yield { path, message: `The agent never sees this file. ${reason}${elsewhere}`, fix };
    }
    yield* findMisnamedBelow(memory);
    for (const { path, cause } of unread.filter((file) => !skipped.some(({ path }) => path === file.path))) {
      yield { path, message: `The agent cannot open this file or folder. ${cause}`, fix: "Make it readable." };
    }
    const index = notes.find(({ note }) => `${note.name}.md`.toLowerCase() === INDEX_NAME.toLowerCase());
    const hasIndex = folder && indexes.some(({ path }) => path === indexPath(folder.dir));
    if (index && !hasIndex && memory.context.index?.derived) yield misnamedProblem(index.path, INDEX_NAME);
    for (const { path, text } of documents.filter((document) => isNotUtf8(document.path, document.text))) {
      const cause = isUtf16(text) ? "is UTF-16 or contains NUL bytes, so it is not UTF-8" : "is not valid UTF-8";
      const message = `This file ${cause}. Claude Code reads it as garbled text, and carryover neither changes it nor gives it to an agent.`;
      const line = countLineEnds(text, 0, text.search(/[\0\ufffd]/)) + 1;
      yield { path, line, message, fix: "Save it as UTF-8." };
    }
  },
} satisfies Check;
