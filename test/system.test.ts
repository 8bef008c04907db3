import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJsonObject, readText } from "../src/system/files.ts";
import { clip, count, formatAge } from "../src/system/format.ts";
import { isInside } from "../src/system/paths.ts";
import { needs } from "./support/needs.ts";
import { sandbox } from "./support/sandbox.ts";

test("a missing file is no error, and a pipe is refused without waiting", () => {
  needs("posix");
  const box = sandbox({ "repo/file": "x" });
  execFileSync("mkfifo", [box.path("repo/pipe")]);
  expect(readText(box.path("repo/file/below"))).toBeUndefined();
  expect(() => readText(box.path("repo/pipe"))).toThrow(/not a regular file/);
});

test("an error about broken JSON does not quote the text", () => {
  expect(() => parseJsonObject('{"key": hunter2-and-more}', "settings")).toThrow(
    /^settings is not valid JSON: (?!.*hunter2)/,
  );
});

test("a name that starts with two dots is still inside its folder", () => {
  expect([isInside("/a", "/a/..b"), isInside("/a", "/ab"), isInside("/a/b", "/a")]).toEqual([true, false, false]);
});

test("words for people", () => {
  expect(count(12000, "note")).toBe("12,000 notes");
  expect(formatAge("2026-01-01T00:00:00Z", Date.parse("2026-04-02"))).toBe("3 months ago");
  expect(clip("🦉🦉🦉", 4)).toBe("🦉…");
});
