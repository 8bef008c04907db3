// Callers in plain JavaScript have no compiler, so a wrong argument gets a clear error here and not a TypeError later.
import { CarryoverError } from "../system/errors.ts";
import { isObject } from "../system/files.ts";
import { BOOLEAN, OBJECT, STRING, STRINGS, type ValueType } from "../system/value-types.ts";

const either = (a: ValueType, b: ValueType): ValueType => [`${a[0]} or ${b[0]}`, (value) => a[1](value) || b[1](value)];
const optional = ([name, matches]: ValueType): ValueType => [name, (value) => value === undefined || matches(value)];
const NULL: ValueType = ["null", (value) => value === null];
const NUMBER: ValueType = ["a number", (value) => typeof value === "number"];
const FUNCTION: ValueType = ["a function", (value) => typeof value === "function"];
const NAMES = either(STRING, STRINGS);
const OPTIONS = optional(OBJECT);

/** The leading parameters of each method. A parameter that is not listed is an optional object of options. */
const PARAMETERS: [methods: string, ...types: ValueType[]][] = [
  ["why remember note search recall session relink syncOffers requireUnmixed keepSession eraseSession", STRING],
  ["pastContext undo changeToUndo", optional(STRING)],
  ["setAutoMemory setTrust", BOOLEAN, optional(STRING)],
  ["instruct promote", STRING, OBJECT],
  ["openText saveText", either(STRING, OBJECT), STRING, STRING],
  ["forget erase", NAMES],
  ["move", NAMES, STRING],
  ["memoryTool setArchive", OBJECT],
  ["decide", ["a list of objects", (value) => Array.isArray(value) && value.every(isObject)]],
  ["syncProjects", OPTIONS, optional(STRINGS)],
];

/** An option has the same type in every method that takes it. Switches are left out, since any value works as one. */
const OPTION_TYPES: [options: string, type: ValueType][] = [
  ["actor agent cwd first host managedDir model name path project remote resume session settings since text", STRING],
  ["description", either(STRING, NULL)],
  ["addDirs claim hosts paths settingSources", STRINGS],
  ["touch", NAMES],
  ["env", OBJECT],
  ["store", ["a Store", (value) => isObject(value) && typeof value.write === "function"]],
  ["budgetMs limit", NUMBER],
  ["keepDays", either(NUMBER, NULL)],
  ["approve chooseBranch confirm onEvent onNotice onProblem onProgress", FUNCTION],
];

const lookUp = <Row extends [string, ...unknown[]]>(table: Row[], name: string): Row | undefined =>
  table.find(([names]) => names.split(" ").includes(name));

function check(subject: string, value: unknown, [description, matches]: ValueType): void {
  if (!matches(value)) throw new CarryoverError("bad-input", `${subject} must be ${description}.`);
}

/** Checks the first `count` arguments of a call, and the options in them. */
export function checkArguments(method: string, args: unknown[], count: number): void {
  const [, ...types] = lookUp(PARAMETERS, method) ?? [];
  for (let i = 0; i < count; i++) {
    check(`Argument ${i + 1} of ${method}()`, args[i], types[i] ?? OPTIONS);
    // The memory tool checks its own command, with messages that are written for a model.
    if (method === "memoryTool") return;
    for (const [name, value] of [args[i]].flat().filter(isObject).flatMap(Object.entries)) {
      const type = lookUp(OPTION_TYPES, name)?.[1];
      if (type && value !== undefined) check(`The option "${name}" of ${method}()`, value, type);
    }
  }
}
