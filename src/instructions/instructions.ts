import path from "node:path";
import { isInside, realPath } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Obstacle } from "./causes.ts";
import { readExcludes } from "./excludes.ts";
import type { Depth } from "./nested-folders.ts";
import { type Pass, skippedFile } from "./pass.ts";
import { foldersBelow } from "./places.ts";
import { readStart } from "./start.ts";
import { readNested, readStandingRules, readTouch, underWorkingFolder } from "./touch.ts";
import type { LoadedFile, SkippedFile } from "./types.ts";

/** The instruction files of one session: those of its start, and what its touches add. */
export interface Instructions {
  /** In load order. */
  files(): LoadedFile[];
  /** What a touch would still bring in. It has nested files only once they were surveyed. */
  waiting(): LoadedFile[];
  skipped(): SkippedFile[];
  /** Why AGENTS.md does not apply here; undefined where it does. */
  agentsOff: Obstacle | undefined;
  /** Loads what reading or editing `file` brings in, and returns what is new. */
  touch(file: string): Promise<LoadedFile[]>;
  /** Searches the folders below, and those on the way to `files`, for what waits or is skipped. False if there were too many. */
  survey(depth: Depth, files?: string[]): Promise<boolean>;
}

const uniqueBy = <T>(items: T[], key: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [key(item), item])).values(),
];

export async function loadInstructions(workspace: Workspace): Promise<Instructions> {
  const { cwd } = workspace;
  const skipped: SkippedFile[] = [];
  const shared = { workspace, excludes: await readExcludes(workspace), skipped, parsed: new Map() };
  const pass = (when: Pass["when"]): Pass => ({ ...shared, when, heedsApproval: when === "start", seen: new Set() });
  const start = await readStart(pass("start"));
  const loaded = new Map(start.files.map((file) => [file.path, file]));
  const waiting = [...start.waiting];
  let standing: LoadedFile[] | undefined;
  const readByAgent = new Set<string>();

  return {
    agentsOff: start.agentsOff,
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
      // What is skipped by one name or route may well load by another.
      const reachable = [...loaded.values(), ...waiting.filter((file) => !readByAgent.has(file.path))];
      const reached = new Set(reachable.map((file) => file.realPath));
      const rest = uniqueBy(skipped, (file) => `${file.path}\0${file.cause}\0${file.importedBy?.path}`);
      return rest.filter((file) => file.cause === "import-missing" || !reached.has(realPath(file.path)));
    },

    async touch(file) {
      const touched = underWorkingFolder(cwd, path.resolve(cwd, file));
      if (!touched) return [];
      readByAgent.add(touched);
      standing ??= await readStandingRules(pass("touch"));
      return (await readTouch(pass("touch"), start, standing, touched)).filter((found) => {
        if (loaded.has(found.path)) return false;
        if (readByAgent.has(found.path)) skipped.push(skippedFile(found, "already-read"));
        else loaded.set(found.path, found);
        return loaded.has(found.path);
      });
    },

    async survey(depth, files = []) {
      const { folders, complete } = (await import("./nested-folders.ts")).findNestedFolders(workspace, depth);
      const onTheWay = files.flatMap((file) => (isInside(cwd, file) ? foldersBelow(cwd, file) : []));
      for (const folder of new Set([...folders, ...onTheWay])) {
        for (const file of await readNested(pass("touch"), start, folder)) waiting.push(file);
      }
      return complete;
    },
  };
}
