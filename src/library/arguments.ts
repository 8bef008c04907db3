// Callers in plain JavaScript have no compiler, so a wrong argument gets a clear error here and not a TypeError later.
import { CarryoverError } from "../system/errors.ts";
import { isObject } from "../system/files.ts";
import { BOOLEAN, OBJECT, STRING, STRINGS, type ValueType } from "../system/value-types.ts";

const either = (a: ValueType, b: ValueType): ValueType => [`${a[0]} or ${b[0]}`, (value) => a[1](value) || b[1](value)];
const optional = ([name, matches]: ValueType): ValueType => [name, (value) => value === undefined || matches(value)];
const NULL: ValueType = ["null", (value) => value === null];
const NUMBER: ValueType = ["a number", (value) => typeof value === "number"];
const COUNT: ValueType = ["a number that is 0 or more", (value) => typeof value === "number" && value >= 0];
const FUNCTION: ValueType = ["a function", (value) => typeof value === "function"];
const NAMES = either(STRING, STRINGS);
const OPTIONS = optional(OBJECT);
/** `names.map(memory.note)` passes an index where the scope goes. */
const SCOPE_OPTIONS: ValueType = [OPTIONS[0], either(OPTIONS, NUMBER)[1]];

/** The leading parameters of each method. A parameter that is not listed is an optional object of options. */
const PARAMETERS: [methods: string, ...types: ValueType[]][] = [
  ["why remember search recall session relink syncOffers requireUnmixed keepSession eraseSession", STRING],
  ["recallSessions reminder syncCandidates reopen", STRING],
  ["note", STRING, SCOPE_OPTIONS],
  ["undo", optional(STRING), SCOPE_OPTIONS],
  ["pastContext changeToUndo handoff startLine", optional(STRING)],
  ["setAutoMemory setTrust", BOOLEAN, optional(STRING)],
  ["instruct promote", STRING, OBJECT],
  ["openText", either(STRING, OBJECT), SCOPE_OPTIONS],
  ["saveText", either(STRING, OBJECT), STRING, STRING],
  ["forget", NAMES, SCOPE_OPTIONS],
  ["erase notesToForget", NAMES],
  ["missingNotes", STRINGS],
  ["createText", STRING, STRING],
  ["move", NAMES, either(STRING, OBJECT)],
  ["memoryTool setArchive", OBJECT],
  ["decide preview", ["a list of objects", (value) => Array.isArray(value) && value.every(isObject)]],
  ["syncProjects", OPTIONS, optional(STRINGS)],
];

const FILTERS = {
  around: STRING,
  project: STRING,
  since: STRING,
  host: STRING,
  limit: NUMBER,
  onProblem: FUNCTION,
  onProgress: FUNCTION,
};
const SCOPE: ValueType = ['"project" or "global"', (value) => value === "project" || value === "global"];
const STORE: ValueType = ["a Store", (value) => isObject(value) && typeof value.write === "function"];

/** The options that each method reads. Boolean options are left out, because any value works as one. */
const OPTION_TYPES: [methods: string, types: Record<string, ValueType>][] = [
  ["openMemory copyTo", { cwd: STRING, env: OBJECT, agent: STRING, store: STORE }],
  ["openMemory", { actor: STRING, managedDir: STRING, onNotice: FUNCTION }],
  ["openMemory", { addDirs: STRINGS, settings: STRING, settingSources: STRINGS }],
  ["context why", { touch: NAMES, host: STRING }],
  ["remember", { name: STRING, description: either(STRING, NULL) }],
  ["instruct promote openText saveText", { name: STRING, paths: STRINGS }],
  ["remember notes note openText saveText forget erase move history undo changeToUndo notesToForget", { scope: SCOPE }],
  ["doctor repair audit draftIndex review missingNotes createText", { scope: SCOPE }],
  ["review", { kinds: STRINGS, limit: COUNT }],
  ["history", { name: STRING, limit: NUMBER }],
  ["search sessions session prompts projects learn handoff", FILTERS],
  ["recallSessions handoff", { running: STRING }],
  ["search", { phrases: STRINGS }],
  ["sessions", { file: STRING, commit: STRING }],
  ["catchUp", { budgetMs: NUMBER, first: STRING, onProgress: FUNCTION }],
  ["usage", { scope: SCOPE, budgetMs: NUMBER, onProblem: FUNCTION, onProgress: FUNCTION }],
  ["setArchive", { keepDays: either(NUMBER, NULL) }],
  ["install uninstall", { hosts: STRINGS, commandHooks: BOOLEAN }],
  ["decide preview", { id: STRING, scope: STRING, text: STRING, paths: STRINGS }],
  ["relink sweep purge", { confirm: FUNCTION }],
  ["purge", { path: STRING, session: STRING }],
  ["sync syncStatus stopSync", { scope: SCOPE }],
  ["sync syncProjects", { remote: STRING, name: STRING, chooseBranch: FUNCTION }],
  ["startSession", { resume: STRING, agent: STRING, model: STRING, approve: FUNCTION, onEvent: FUNCTION }],
];

function check(subject: string, value: unknown, [description, matches]: ValueType): void {
  if (!matches(value)) throw new CarryoverError("bad-input", `${subject} must be ${description}.`);
}

/** Checks the first `count` arguments of a call, and the options in them. */
export function checkArguments(method: string, args: unknown[], count: number): void {
  const isForMethod = ([methods]: [string, ...unknown[]]): boolean => methods.split(" ").includes(method);
  const [, ...parameters] = PARAMETERS.find(isForMethod) ?? [];
  for (let i = 0; i < count; i++) check(`Argument ${i + 1} of ${method}()`, args[i], parameters[i] ?? OPTIONS);
  const optionTypes = OPTION_TYPES.filter(isForMethod).flatMap(([, types]) => Object.entries(types));
  for (const options of args.slice(0, count).flat().filter(isObject)) {
    for (const [name, type] of optionTypes) check(`The option "${name}" of ${method}()`, options[name], optional(type));
  }
}
