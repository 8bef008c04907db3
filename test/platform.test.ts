import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { editorDatabase } from "../src/hosts/cursor/listing.ts";
import { findAncestor } from "../src/system/processes.ts";
import { resolveMachinePaths } from "../src/workspace/machine-paths.ts";
import { needs } from "./support/needs.ts";
import { pretendPlatform } from "./support/platform.ts";

test("only the system folder reads which operating system this is", () => {
  const src = path.join(import.meta.dirname, "../src");
  // The launcher can import nothing, and only names its cache after the system.
  const isAllowed = (name) => /^(system[\\/]|cli[\\/]launcher\.ts$)/.test(name);
  const readers = fs
    .readdirSync(src, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name) && !isAllowed(name))
    .filter((name) =>
      /\b(process|os)\.platform\b|"(darwin|win32)"/.test(fs.readFileSync(path.join(src, name), "utf8")),
    );
  expect(readers).toEqual([]);
});

test.each([
  ["linux", "/etc/claude-code", "/home/xdg"],
  ["freebsd", "/etc/claude-code", "/home/xdg"],
  ["darwin", "/Library/Application Support/ClaudeCode", "/home/Library/Application Support"],
  ["win32", "C:\\Program Files\\ClaudeCode", "/profile/roaming"],
])("%s has its own managed folder and folder for desktop programs", (name, managedDir, applications) => {
  pretendPlatform(name);
  const env = { HOME: "/home", USERPROFILE: "/profile", XDG_CONFIG_HOME: "/home/xdg", APPDATA: "/profile/roaming" };
  const machine = resolveMachinePaths("/", env);
  expect(machine.home).toBe(path.resolve(name === "win32" ? "/profile" : "/home"));
  expect(machine.managedDir).toBe(managedDir);
  expect(editorDatabase({ ...machine, cwd: "/" })).toBe(
    path.resolve(applications, "Cursor/User/globalStorage/state.vscdb"),
  );
});

test("on macOS, `ps` tells which process started this one", () => {
  needs("ps");
  pretendPlatform("darwin");
  expect(findAncestor((words) => /node|vitest/.test(words[0]))).toMatchObject({ parent: expect.any(Number) });
  expect(findAncestor(() => false)).toBeUndefined();
});
