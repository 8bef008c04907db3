import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parseArguments } from "../../src/cli/arguments.ts";
import context from "../../src/cli/commands/context.ts";
import { openMemory } from "../../src/index.ts";
import { platform } from "../../src/system/platform.ts";
import { pathToSlug } from "../../src/workspace/slug.ts";
import { hasSymlinks, ignoresCase } from "../support/disk.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { CASES, CASES_IGNORING_CASE, layOut, RECORDED_ROOT, readCases } from "./cases.mjs";

/** They were recorded on Linux, where a real path keeps the case that was typed. On macOS and Windows it does not. */
const isLikeRecordedDisk = ignoresCase && !platform().realPathCorrectsCase;
const cases = [...readCases(CASES), ...(isLikeRecordedDisk ? readCases(CASES_IGNORING_CASE) : [])];

/** Sorted, and each file once: Claude Code now and then sends one twice. */
const byPath = (files) =>
  [...new Map(files.map((file) => [file.path, file])).values()].sort((a, b) => (a.path < b.path ? -1 : 1));

/** Claude Code reads a rules folder in the file system's order, so there only the main files' order counts. */
function comparable({ memoryDir, start, touched }, { files, links }) {
  const rules = Object.keys({ ...files, ...links }).flatMap((name) => name.match(/^.*\/rules\//) ?? []);
  const loose = new Set(rules).size < rules.length;
  const order = start
    .map((file) => file.path)
    .filter((name) => !loose || /(^|\/)(CLAUDE|CLAUDE\.local|MEMORY)\.md$/.test(name));
  return { memoryDir, order, start: byPath(start), touched: byPath(touched) };
}

test.each(cases.filter((one) => !one.fixedRoot && (hasSymlinks || !one.links)).map((one) => [one.name, one]))(
  "%s",
  async (_, one) => {
    if (one.name === "scopes/wrong-names") needs("exact case");
    if (one.touch?.some((name) => /[*?]/.test(name))) needs("any name");
    const { root } = sandbox({}, { git: false });
    const { cwd, env, args, touch, relative, entry } = layOut(one, root);
    const memory = await openMemory({ cwd, env, ...context.open(parseArguments("context", context, args).options) });
    const before = fs.readdirSync(env.HOME, { recursive: true });
    const { memoryDir, files } = await memory.context({ touch });
    await memory.close();

    const at = (when) => files.filter((file) => file.when === when).map(entry);
    const got = { memoryDir: memoryDir && relative(memoryDir), start: at("start"), touched: at("touch") };
    expect(comparable(got, one)).toEqual(comparable(one.expect, one));
    expect(fs.readdirSync(env.HOME, { recursive: true })).toEqual(before);
  },
);

test.each(cases.filter((one) => one.fixedRoot).map((one) => [one.name, one]))("%s", (_, one) => {
  const recorded = one.expect.memoryDir.replace("{slug}", pathToSlug(RECORDED_ROOT));
  expect(pathToSlug(`${RECORDED_ROOT}/${one.cwd}`)).toBe(path.basename(path.dirname(recorded)));
});
