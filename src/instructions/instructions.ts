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

/** The instruction files of one session: those that load at the start, and those that touches add. */
export interface Instructions {
  /** The loaded files, in load order. */
  files(): LoadedFile[];
  /** The files that a touch could still load. Nested files are included only after a search for them. */
  waiting(): LoadedFile[];
  skipped(): SkippedFile[];
  /** The reason why AGENTS.md does not apply here, or undefined if it applies. */
  agentsOff: Obstacle | undefined;
  /** Loads the instructions that apply when the agent reads or edits `file`, and returns the new ones. */
  touch(file: string): Promise<LoadedFile[]>;
  /** Finds the nested files below the working folder and on the way to `files`. Returns false if it stopped early. */
  survey(depth: Depth, files?: string[]): Promise<boolean>;
}

const uniqueBy = <T>(items: T[], key: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [key(item), item])).values(),
];

export async function loadInstructions(workspace: Workspace): Promise<Instructions> {
  const { cwd } = workspace;
  const skipped: SkippedFile[] = [];
  const shared = { workspace, excludes: await readExcludes(workspace), skipped, parsed: new Map() };
  const newPass = (when: Pass["when"]): Pass => ({
    ...shared,
    when,
    respectsApproval: when === "start",
    seen: new Set(),
  });
  const start = await readStart(newPass("start"));
  const loaded = new Map(start.files.map((file) => [file.path, file]));
  const waiting = [...start.waiting];
  let pathRules: LoadedFile[] | undefined;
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
      // A file that is skipped under one name or import may still load under another.
      const reachable = [...loaded.values(), ...waiting.filter((file) => !readByAgent.has(file.path))];
      const reached = new Set(reachable.map((file) => file.realPath));
      const rest = uniqueBy(skipped, (file) => `${file.path}\0${file.cause}\0${file.importedBy?.path}`);
      return rest.filter((file) => file.cause === "import-missing" || !reached.has(realPath(file.path)));
    },

    async touch(file) {
      const touched = underWorkingFolder(cwd, path.resolve(cwd, file));
      if (!touched) return [];
      readByAgent.add(touched);
      pathRules ??= await readStandingRules(newPass("touch"));
      return (await readTouch(newPass("touch"), start, pathRules, touched)).filter((found) => {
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
        for (const file of await readNested(newPass("touch"), start, folder)) waiting.push(file);
      }
      return complete;
    },
  };
}
