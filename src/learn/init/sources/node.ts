import { isObject, parseJsonObject } from "../../../system/files.ts";
import { type CommandSource, scriptCommands } from "../source.ts";
import { ci } from "./ci.ts";

const LOCK_FILES = {
  pnpm: /^pnpm-(lock|workspace)\.yaml$/,
  yarn: /^(yarn\.lock|\.yarnrc\.yml)$/,
  bun: /^(bun\.lockb?|bunfig\.toml)$/,
  npm: /^package-lock\.json$/,
};
/** A script that only prints or exits, such as the test script that `npm init` writes. */
const PLACEHOLDER = /^(?:echo [^&|;>]*(?:(?:&&|;) exit \d)?|exit \d|true|)$/;

export const node: CommandSource = (repository) => {
  const manifest = repository.parsed("package.json", parseJsonObject);
  if (!manifest) return [];
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest.packageManager))?.[1];
  const locked = Object.entries(LOCK_FILES).flatMap(([name, lock]) => (repository.has(lock) ? name : []));
  // With the lock files of two managers, there is no telling which is in use.
  const chosen = declared ?? (locked.length === 1 ? locked[0] : undefined);
  const manager =
    chosen ?? ci(repository).flatMap(({ run }) => /^(npm|pnpm|yarn|bun)(?= )/.exec(run)?.[0] ?? [])[0] ?? "npm";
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
