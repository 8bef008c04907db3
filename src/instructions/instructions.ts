import path from "node:path";
import { uniqueBy } from "../system/collections.ts";
import { isInside } from "../system/paths.ts";
import { storedPath } from "../system/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readExcludes } from "./excludes.ts";
import { type LoadPass, skippedFile } from "./load-pass.ts";
import { findDisablingSwitch, foldersBetween } from "./locations.ts";
import type { SearchDepth } from "./nested-folders.ts";
import type { SkipReason } from "./skip-reasons.ts";
import { readStartFiles } from "./start.ts";
import { readFilesForTouch, readNestedFolder, readPathRules, resolveTouchedPath } from "./touch.ts";
import type { LoadedFile, SkippedFile } from "./types.ts";

/** The instruction files of one session: those that load at the start, and those that touches add. */
export interface Instructions {
  /** The loaded files, in load order. */
  files(): LoadedFile[];
  /** The files that a touch could still load. Nested files are included only after a search for them. */
  waiting(): LoadedFile[];
  skipped(): SkippedFile[];
  /** The reason why AGENTS.md does not apply here, or undefined if it applies. */
  agentsSkipReason: SkipReason | undefined;
  /** Loads the instructions that apply when the agent reads or edits `file`, and returns the new ones. */
  touch(file: string): Promise<LoadedFile[]>;
  /** Finds the nested files below the working folder and on the way to `files`. Returns false if it stopped early. */
  findNestedFiles(depth: SearchDepth, files?: string[]): Promise<boolean>;
}

export async function loadInstructions(workspace: Workspace): Promise<Instructions> {
  const { cwd } = workspace;
  const skipped: SkippedFile[] = [];
  const shared = { workspace, excludes: await readExcludes(workspace), skipped, parsed: new Map() };
  const newPass = (when: LoadPass["when"]): LoadPass => ({
    ...shared,
    when,
    disabled: findDisablingSwitch(workspace, when),
    respectsApproval: when === "start",
    seen: new Set(),
  });
  const start = await readStartFiles(newPass("start"));
  const loaded = new Map(start.files.map((file) => [file.path, file]));
  const waiting = [...start.waiting];
  let pathRules: LoadedFile[] | undefined;
  const readByAgent = new Set<string>();

  return {
    agentsSkipReason: start.agentsSkipReason,
    files: () => [...loaded.values()],

    waiting() {
      const rest = waiting.filter((file) => !loaded.has(file.path) && !readByAgent.has(file.path));
      return uniqueBy(rest, (file) => file.path).map((file) => ({
        ...file,
        when: "touch",
        reason: file.patterns ? `a file that matches ${file.patterns.join(", ")}` : `any file under ${file.folder}`,
      }));
    },

    skipped() {
      // A file that is skipped under one name or import may still load under another.
      const reachable = [...loaded.values(), ...waiting.filter((file) => !readByAgent.has(file.path))];
      const reached = new Set(reachable.map((file) => file.realPath));
      const rest = uniqueBy(skipped, (file) => `${file.path}\0${file.cause}\0${file.importedBy?.path}`);
      return rest.filter((file) => file.cause === "import-missing" || !reached.has(storedPath(file.path)));
    },

    async touch(file) {
      const touched = resolveTouchedPath(cwd, path.resolve(cwd, file));
      if (!touched) return [];
      readByAgent.add(touched);
      pathRules ??= await readPathRules(newPass("touch"));
      return (await readFilesForTouch(newPass("touch"), start, pathRules, touched)).filter((found) => {
        if (loaded.has(found.path)) return false;
        if (readByAgent.has(found.path)) skipped.push(skippedFile(found, "already-read"));
        else loaded.set(found.path, found);
        return loaded.has(found.path);
      });
    },

    async findNestedFiles(depth, files = []) {
      const { folders, complete } = (await import("./nested-folders.ts")).findNestedFolders(workspace, depth);
      const onTheWay = files.flatMap((file) => (isInside(cwd, file) ? foldersBetween(cwd, file) : []));
      for (const folder of new Set([...folders, ...onTheWay])) {
        for (const file of await readNestedFolder(newPass("touch"), start, folder)) waiting.push(file);
      }
      return complete;
    },
  };
}
