// Reads the files of a repository that may be untrusted. Symlinks that leave it are not followed, and a broken file is
// skipped.
import { existsSync } from "node:fs";
import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { withLineFeeds } from "../../markdown/lines.ts";
import { CarryoverError, errorMessage } from "../../system/errors.ts";
import { type JsonObject, listFolder, MIB, parseJsonObject, readText } from "../../system/files.ts";
import { isUntrustedFile, untrustedError } from "../../workspace/trust.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export class Repository {
  readonly workspace: Workspace;
  readonly dir: string;
  /** The reasons why files were skipped. */
  readonly problems: Set<string>;

  constructor(workspace: Workspace, dir = workspace.checkout, problems = new Set<string>()) {
    this.workspace = workspace;
    this.dir = dir;
    this.problems = problems;
  }

  #attempt<T>(name: string, read: (file: string) => T): T | undefined {
    const file = path.join(this.dir, name);
    try {
      if (isUntrustedFile(this.workspace, file)) throw untrustedError(`${file} links out of the repository.`);
      return read(file);
    } catch (error) {
      const hasOwnMessage = error instanceof CarryoverError;
      this.problems.add(
        hasOwnMessage ? error.message : `Cannot parse ${file}: ${errorMessage(error).split("\n", 1)[0]}`,
      );
      return undefined;
    }
  }

  #entries = (folder: string) => this.#attempt(folder, listFolder) ?? [];

  /** Lists the files in `folder` whose names match, as paths relative to `dir`. */
  files(pattern: RegExp, folder = ""): string[] {
    const entries = this.#entries(folder).filter((entry) => !entry.isDirectory() && pattern.test(entry.name));
    return entries.map(({ name }) => path.posix.join(folder, name));
  }

  has = (pattern: RegExp): boolean => this.#entries("").some(({ name }) => pattern.test(name));

  exists = (name: string): boolean => this.#attempt(name, existsSync) === true;

  subfolders(): Repository[] {
    const folders = this.#entries("").filter((entry) => entry.isDirectory() && /^\w[\w.-]*$/.test(entry.name));
    return folders.map(({ name }) => new Repository(this.workspace, path.join(this.dir, name), this.problems));
  }

  parsed<T>(name: string, parse: (text: string, file: string) => T): T | undefined {
    return this.#attempt(name, (file) => {
      const text = readText(file, MIB);
      return text === undefined ? undefined : parse(withLineFeeds(text.replace(/^\uFEFF/, "")), file);
    });
  }

  json = (name: string): JsonObject | undefined => this.parsed(name, parseJsonObject);

  toml = (name: string): JsonObject | undefined => this.parsed(name, (text) => parseToml(text));

  text = (name: string): string | undefined => this.parsed(name, (text) => text);
}
