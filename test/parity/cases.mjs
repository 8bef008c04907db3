// A case is a small tree, and what Claude Code loaded in it. README.md in this folder has the format.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { GIT_OPTIONS, slug } from "../../scripts/scratch.mjs";

export const CASES = path.join(import.meta.dirname, "cases.jsonl");
/** These were recorded on a disk that ignores letter case. */
export const CASES_IGNORING_CASE = path.join(import.meta.dirname, "cases-ignoring-case.jsonl");
/** Where cases are recorded. Only those marked `fixedRoot` depend on it. */
export const RECORDED_ROOT = "/srv/case";

export const readCases = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Content is compared with each run of white space as one space; a long text by its length and hash. */
function digest(content) {
  const text = content.trim().replace(/\s+/g, " ");
  return text.length <= 600 ? text : { chars: text.length, sha256: createHash("sha256").update(text).digest("hex") };
}

/** Builds a case under `root`. Returns where to run, and how to turn the case's names into paths and back. */
export function layOut(test, root, managed = path.join(root, "managed")) {
  const expand = (text) => text.replaceAll("{root}", root).replaceAll("{slug}", slug(root));
  const contract = (text) =>
    text.replaceAll(managed, "{root}/managed").replaceAll(root, "{root}").replaceAll(slug(root), "{slug}");
  const absolute = (name) =>
    name.startsWith("managed/") ? managed + name.slice("managed".length) : path.join(root, expand(name));
  const relative = (file) => contract(file).replaceAll(path.sep, "/").replace("{root}/", "");
  const bytes = (content) => {
    if (typeof content === "string") return expand(content);
    return content.base64 === undefined ? content.repeat.repeat(content.times) : Buffer.from(content.base64, "base64");
  };
  const ready = (name) => {
    fs.mkdirSync(path.dirname(absolute(name)), { recursive: true });
    return absolute(name);
  };

  const cwd = absolute(test.cwd ?? "repo");
  const env = {
    PATH: process.env.PATH,
    HOME: path.join(root, "home"),
    LANG: "C.UTF-8",
    CARRYOVER_MANAGED_DIR: managed,
  };
  for (const dir of [root, managed]) fs.rmSync(dir, { recursive: true, force: true });
  fs.mkdirSync(env.HOME, { recursive: true });
  for (const args of test.git ?? [["init", "-q", "repo"]]) {
    execFileSync("git", [...GIT_OPTIONS, ...args.map(expand)], { cwd: root, env, stdio: "pipe" });
  }
  for (const [name, content] of Object.entries(test.files ?? {})) fs.writeFileSync(ready(name), bytes(content));
  for (const name of test.empty ?? []) fs.writeFileSync(ready(name), "");
  for (const [name, target] of Object.entries(test.links ?? {})) fs.symlinkSync(expand(target), ready(name));
  for (const name of test.touch ?? []) if (!fs.existsSync(absolute(name))) fs.writeFileSync(ready(name), "x\n");
  fs.mkdirSync(cwd, { recursive: true });
  for (const [name, value] of Object.entries(test.env ?? {})) env[name] = expand(value);

  return {
    cwd,
    env,
    args: (test.args ?? []).map(expand),
    touch: (test.touch ?? []).map(absolute),
    relative,
    /** A loaded file, as a case records it. */
    entry: ({ path: file, scope, content, truncated }) => ({
      path: relative(file),
      scope,
      content: digest(contract(content)),
      ...(truncated && { truncated }),
    }),
  };
}
