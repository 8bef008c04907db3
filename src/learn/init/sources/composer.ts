import { isObject } from "../../../system/files.ts";
import { type CommandSource, scriptCommands } from "../source.ts";

export const composer: CommandSource = (repository) => {
  const scripts = repository.json("composer.json")?.scripts;
  // Composer's own commands of these names take precedence over a script.
  const needsRun = (name: string): boolean => /^(run|check|validate)$/.test(name);
  const names = Object.keys(isObject(scripts) ? scripts : {});
  return scriptCommands("composer.json", names, (name) => `composer ${needsRun(name) ? "run-script " : ""}${name}`);
};
