import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../scripts/scratch.mjs";
import { sandbox } from "./support/sandbox.ts";

/** Most leave the header whole, since that is all that V8 checks. */
const DAMAGE = {
  overwritten: (bytes) => bytes.fill(0xa7, 64, bytes.length - 16),
  zeroed: (bytes) => bytes.fill(0, bytes.length >> 1),
  "changed in one bit": (bytes) => bytes.fill(bytes[100] ^ 1, 100, 101),
  "cut short": (bytes) => bytes.subarray(0, bytes.length >> 1),
  emptied: () => Buffer.of(),
};

test("a damaged file in the code cache is not run, and is replaced", () => {
  const box = sandbox({ "repo/CLAUDE.md": "Fire at dawn", "copy/package.json": { type: "module" } });
  fs.cpSync(path.dirname(CLI), box.path("copy/dist"), { recursive: true, filter: (file) => !/\.cache$/.test(file) });
  const args = [box.path("copy/dist/cli.js"), "context", "--json"];
  const run = () => spawnSync(process.execPath, args, { cwd: box.cwd, env: box.env, encoding: "utf8" });
  const { stdout } = run();
  expect(stdout).toContain("Fire at dawn");
  const dir = box.path("copy/dist/.cache");
  const files = fs
    .readdirSync(dir, { recursive: true })
    .flatMap((name) => (name.endsWith(".cjs") ? path.join(dir, name) : []));
  expect(files.length).toBeGreaterThan(1);

  const inodes = () => files.map((file) => fs.statSync(file).ino);
  const intact = inodes();
  run();
  expect(inodes()).toEqual(intact);

  for (const [name, damage] of Object.entries(DAMAGE)) {
    const damaged = files.map((file) => damage(fs.readFileSync(file)));
    for (const [i, file] of files.entries()) fs.writeFileSync(file, damaged[i]);
    expect(run(), name).toMatchObject({ status: 0, stdout });
    expect(
      files.filter((file, i) => fs.readFileSync(file).equals(damaged[i])),
      name,
    ).toEqual([]);
  }
});
