import { isObject } from "../../../system/files.ts";
import type { Repository } from "../repository.ts";
import { type CommandSource, scriptCommands } from "../source.ts";
import { listWorkflows } from "./ci.ts";

const LOCK_FILES = {
  pnpm: /^pnpm-(lock|workspace)\.yaml$/,
  yarn: /^(yarn\.lock|\.yarnrc\.yml)$/,
  bun: /^(bun\.lockb?|bunfig\.toml)$/,
  npm: /^package-lock\.json$/,
};
/** A script that only prints or exits, such as the test script that `npm init` writes. */
const PLACEHOLDER = /^(?:echo [^&|;>]*(?:(?:&&|;) exit \d)?|exit \d|true|)$/;

/** Lists the managers that CI installs the project's dependencies with, as opposed to a package that it names. */
function findManagersInCi(repository: Repository): string[] {
  const text = listWorkflows(repository).map(repository.text).join("\n");
  const installs = text.matchAll(/\b(npm|pnpm|yarn|bun) (?:install|ci)(?: --(?!global)[\w-]{1,40}){0,5}$/gm);
  return [...new Set([...installs].flatMap(([, name]) => name ?? []))];
}

export const node: CommandSource = (repository) => {
  const manifest = repository.json("package.json");
  // An empty manifest is left by a stray `npm install`, and says nothing about the project.
  if (!manifest || Object.keys(manifest).length === 0) return [];
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest.packageManager))?.[1];
  const locked = Object.entries(LOCK_FILES).flatMap(([name, lock]) => (repository.has(lock) ? name : []));
  const inCi = findManagersInCi(repository);
  // A lock file may be left from another manager. With the signs of two, there is no telling which is in use.
  const chosen =
    declared ?? [inCi.filter((name) => locked.includes(name)), inCi, locked].find((names) => names.length === 1)?.[0];
  const manager = chosen ?? "npm";
  const scripts = Object.entries(isObject(manifest.scripts) ? manifest.scripts : {});
  const names = scripts.flatMap(([name, body]) => (typeof body === "string" && !PLACEHOLDER.test(body) ? name : []));
  // `bun test` and `bun build` are Bun's own commands, not the scripts.
  const needsRun = (name: string): boolean =>
    manager === "bun" || (manager === "npm" ? !/^(test|start)$/.test(name) : /^(check|ci|run)$/.test(name));
  return [
    ...(chosen ? [{ job: "Set up" as const, run: `${chosen} install`, from: "package.json" }] : []),
    // Installing is the set-up. A script named `setup` may well be for deployment.
    ...scriptCommands("package.json", names, (name) => `${manager} ${needsRun(name) ? "run " : ""}${name}`).filter(
      ({ job }) => job !== "Set up",
    ),
  ];
};
