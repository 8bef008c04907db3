// Run-time type checks for values that come from outside: settings files, and the arguments of JavaScript callers.
import { isObject } from "./files.ts";

/** The description completes the sentence "It must be …". */
export type ValueType = [description: string, matches: (value: unknown) => boolean];

export const STRING: ValueType = ["a string", (value) => typeof value === "string"];
export const BOOLEAN: ValueType = ["true or false", (value) => typeof value === "boolean"];
export const STRINGS: ValueType = ["a list of strings", (value) => Array.isArray(value) && value.every(STRING[1])];
export const OBJECT: ValueType = ["an object", isObject];
