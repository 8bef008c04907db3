// The commands of Anthropic's memory tool, and how their paths map to the memory folder.
import { CarryoverError } from "../../system/errors.ts";
import { relativePosix } from "../../system/paths.ts";
import { resolveInside } from "../resolve-path.ts";

export type MemoryToolCommand =
  | { command: "view"; path: string; view_range?: number[] }
  | { command: "create"; path: string; file_text: string }
  | { command: "str_replace"; path: string; old_str: string; new_str?: string }
  | { command: "insert"; path: string; insert_line: number; insert_text: string }
  | { command: "delete"; path: string }
  | { command: "rename"; old_path: string; new_path: string };

export type CommandOf<Name> = Extract<MemoryToolCommand, { command: Name }>;

const ROOT = "/memories";

const REQUIRED: Record<string, Record<string, string>> = {
  view: { path: "string" },
  create: { path: "string", file_text: "string" },
  str_replace: { path: "string", old_str: "string" },
  insert: { path: "string", insert_line: "number", insert_text: "string" },
  delete: { path: "string" },
  rename: { old_path: "string", new_path: "string" },
};

/** The command comes from a model, so it may have any shape. */
export function checkCommand(given: MemoryToolCommand): void {
  const fields: Record<string, unknown> = given ?? {};
  const name = String(fields.command);
  if (!Object.hasOwn(REQUIRED, name)) {
    throw new CarryoverError("bad-input", `Unknown command ${name}. Use one of: ${Object.keys(REQUIRED).join(", ")}.`);
  }
  for (const [field, type] of Object.entries(REQUIRED[name] ?? {})) {
    if (typeof fields[field] !== type) throw new CarryoverError("bad-input", `${name} needs \`${field}\`, a ${type}.`);
  }
}

export function resolveToolPath(dir: string, toolPath: string): string {
  const isPlain = (toolPath === ROOT || toolPath.startsWith(`${ROOT}/`)) && !/\\|%2e|%2f|%5c/i.test(toolPath);
  if (isPlain) return resolveInside(dir, toolPath.slice(ROOT.length).replace(/^\/+/, ""));
  throw new CarryoverError("forbidden", `The path must be under ${ROOT}, with no \\ or URL escapes: ${toolPath}`);
}

export const toToolPath = (dir: string, file: string): string => `${ROOT}/${relativePosix(dir, file)}`;

export const pathNotFoundError = (toolPath: string): CarryoverError =>
  new CarryoverError("not-found", `The path ${toolPath} does not exist. Please provide a valid path.`);
