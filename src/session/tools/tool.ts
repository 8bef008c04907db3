import { CarryoverError } from "../../system/errors.ts";
import { isObject } from "../../system/files.ts";
import type { SessionState } from "../state.ts";

export const MAX_READ_LINES = 2000;

interface Field {
  type: "string" | "integer" | "boolean" | "array";
  description?: string;
  enum?: readonly string[];
  items?: Field;
}

/** A tool as it is described to a model. `input_schema` is a JSON Schema. */
export interface ToolDefinition {
  name: string;
  description: string;
  input_schema: { type: "object"; properties: Record<string, Field>; required: string[] };
}

export interface Tool {
  name: string;
  description: string;
  required: Record<string, Field>;
  optional?: Record<string, Field>;
  readOnly?: true;
  /** `runTool` checks the input against the fields above, so each tool declares its own input type. */
  run(input: never, state: SessionState): Promise<string>;
}

export const stringField = (description?: string): Field => ({ type: "string", description });

export const toDefinition = ({ name, description, required, optional }: Tool): ToolDefinition => ({
  name,
  description,
  input_schema: { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) },
});

function isOfType(value: unknown, { type }: Field): boolean {
  if (type === "array") return Array.isArray(value);
  return type === "integer" ? Number.isInteger(value) : typeof value === type;
}

/** Checks the input and passes only the declared fields to the tool, since a model may send anything. */
export function runTool(tool: Tool, input: unknown, state: SessionState): Promise<string> {
  const values = isObject(input) ? input : {};
  const fields = Object.entries({ ...tool.required, ...tool.optional }).flatMap(([name, field]) => {
    if (isOfType(values[name], field)) return [[name, values[name]]];
    if ((values[name] ?? null) === null && !(name in tool.required)) return [];
    throw new CarryoverError("bad-input", `${tool.name} needs \`${name}\`, of type ${field.type}.`);
  });
  return tool.run(Object.fromEntries(fields) as never, state);
}
