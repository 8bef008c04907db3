// Warns of names that work only on a disk that ignores letter case. Where such a name does not load, `never-loaded`,
// `broken-import` or `dead-link` usually reports it as an error instead.
import fs from "node:fs";
import path from "node:path";
import { resolveImports } from "../../instructions/imports.ts";
import { foldersFromRoot } from "../../instructions/locations.ts";
import { parseLoadedText } from "../../markdown/loaded-text.ts";
import { redirectLink, replaceLinks } from "../../notes/index/rewrite-links.ts";
import { indexPath } from "../../notes/names.ts";
import { groupBy } from "../../system/collections.ts";
import { isInside, relativePosix } from "../../system/paths.ts";
import { findEntryName, storedPath, storedSpelling } from "../../system/spelling.ts";
import type { Check, Problem } from "../check.ts";
import { DEPENDS_ON_DISK, findMiscasedLinks } from "../evidence/files/spelling.ts";
import type { ProjectMemory } from "../project-memory.ts";

const IN_FOLDER = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude"];
const IN_CLAUDE_FOLDER = ["CLAUDE.md", "AGENTS.md", "rules", "settings.json", "settings.local.json"];

/** Lists the paths that Claude Code looks up by name, in the user's folder and in those that have instructions. */
function listExpectedPaths({ workspace, instructions, folder }: ProjectMemory): Set<string> {
  const above = foldersFromRoot(workspace).filter((dir) => isInside(workspace.checkout, dir));
  const folders = [...new Set([...above, ...instructions.map(({ file }) => file.folder)])];
  const inside = (dirs: string[], names: string[]) => dirs.flatMap((dir) => names.map((name) => path.join(dir, name)));
  return new Set([
    ...inside(folders, IN_FOLDER),
    ...inside([workspace.configDir, ...inside(folders, [".claude"])], IN_CLAUDE_FOLDER),
    ...(folder ? [indexPath(folder.dir)] : []),
  ]);
}

function* findNames(memory: ProjectMemory): Generator<Problem> {
  const loaded = new Set([...memory.context.files, ...memory.context.waiting].map((file) => file.realPath));
  for (const expected of listExpectedPaths(memory)) {
    const [dir, correct, name] = [path.dirname(expected), path.basename(expected), findEntryName(expected)];
    if (!name || name === correct) continue;
    const isFound = fs.existsSync(expected);
    const isError =
      !isFound && (correct.endsWith(".md") || (correct === "rules" && dir !== memory.workspace.configDir));
    if (isError || (correct.endsWith(".md") && !loaded.has(storedPath(expected)))) continue;
    const message = `Claude Code finds this as ${correct} ${DEPENDS_ON_DISK}.`;
    // On such a disk, git does not notice a rename that changes only the case.
    yield { path: path.join(dir, name), message, fix: `Rename it to ${correct}. If git tracks it, use \`git mv\`.` };
  }
}

async function findImports({ instructions, workspace }: ProjectMemory): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { path: from, file, text } of instructions.filter(({ text }) => text.includes("@"))) {
    const dir = path.dirname(file.realPath);
    for (const { path: written, line, state } of await resolveImports(
      await parseLoadedText(text),
      dir,
      workspace.home,
    )) {
      const target = state === "found" ? storedSpelling(written, workspace.home) : written;
      if (target.normalize() === written.normalize()) continue;
      const message = `The import of ${written} loads ${DEPENDS_ON_DISK}.`;
      problems.push({ path: from, line, target, message, fix: `Spell it as the file is named: ${target}.` });
    }
  }
  return problems;
}

const findLinks = (memory: ProjectMemory): Problem[] =>
  findMiscasedLinks(memory).map(({ from, line, target, note }) => ({
    path: from,
    line,
    target,
    message: `The link to ${path.basename(target)} works ${DEPENDS_ON_DISK}.`,
    fix: `Link to ${relativePosix(path.dirname(from), note)} instead.`,
    repairable: true,
  }));

export default {
  code: "letter-case",
  severity: "warning",
  find: async (memory) => [...findNames(memory), ...(await findImports(memory)), ...findLinks(memory)],
  async repair(draft, problems, memory) {
    const notes = new Map(findMiscasedLinks(memory).map(({ target, note }) => [target, note]));
    for (const [file, inFile] of groupBy(problems, (problem) => problem.path)) {
      const [text, targets] = [await draft.read(file), new Set(inFile.map(({ target }) => target))];
      if (text === null) continue;
      const corrected = replaceLinks(file, text, (target, link) => {
        const note = targets.has(target) && link.form !== "bare" && notes.get(target);
        return note ? redirectLink(file, link, note) : undefined;
      });
      await draft.write(file, corrected);
    }
  },
} satisfies Check;
