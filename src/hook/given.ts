// What a session's model has been given since it last lost its context. Each thing is an empty file, made only if it is
// not there, so that hooks that run at once never give the same twice and never wait. Names are fingerprints.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { codeOf } from "../system/errors.ts";
import { listFolder, readText, statOf } from "../system/files.ts";
import { DAY } from "../system/words.ts";
import { makeDataFolder } from "../workspace/data.ts";
import type { Places } from "../workspace/places.ts";

const FOLDER = path.join("cache", "given");
const KEPT_DAYS = 30;

export interface Given {
  /** True the first time. Where nothing can be written it is always true, since a repeat is better than a gap. */
  claim(thing: string): boolean;
  has(thing: string): boolean;
  reset(): void;
  /** How far the session's transcript has been read. */
  position(): number | undefined;
  setPosition(bytes: number): void;
}

export function givenIn(places: Places, session: string): Given {
  const name = fingerprint(session);
  const dir = path.join(places.dataDir, FOLDER, name);
  const write = (file: string, text: string, flag: string): boolean => {
    try {
      fs.writeFileSync(path.join(makeDataFolder(places, FOLDER, name), file), text, { flag });
      return true;
    } catch (error) {
      return codeOf(error) !== "EEXIST";
    }
  };
  return {
    claim: (thing) => write(fingerprint(thing), "", "wx"),
    has: (thing) => fs.existsSync(path.join(dir, fingerprint(thing))),
    reset: () => fs.rmSync(dir, { recursive: true, force: true }),
    position: () => Number(readText(path.join(dir, "position"))) || undefined,
    setPosition: (bytes) => void write("position", String(bytes), "w"),
  };
}

export function forgetOldSessions({ dataDir }: Places): void {
  for (const { name } of listFolder(path.join(dataDir, FOLDER))) {
    const dir = path.join(dataDir, FOLDER, name);
    if (Date.now() - (statOf(dir)?.mtimeMs ?? 0) > KEPT_DAYS * DAY) fs.rmSync(dir, { recursive: true, force: true });
  }
}
