// The facts that say that a note reached the model, apart from a plain read of its file.
import type { Fact } from "../transcript.ts";
import { asObject, asText } from "./values.ts";

/** Each host joins the names of an MCP server and its tool in its own way. */
const READ_TOOL = /(?:^|[-_])carryover[-_]{1,2}read$/;
/** The line above each note that the prompt hook quotes. The note's own lines all begin with a quotation mark. */
const RECALLED_HEADING = /^((?:[/\\]|[A-Za-z]:)[^\n]{1,400}\.md) \(saved \d{4}-\d\d-\d\d[^\n()]{0,60}\):\r?$/gm;

/** For a call of any tool. It finds carryover's MCP tool `read`, and a `view` with the memory tool. */
export function openFacts(tool: unknown, input: unknown, call?: unknown, agent?: string): Fact[] {
  const { name, scope, command, path } = asObject(input);
  const open = { kind: "open", call: asText(call) || undefined } as const;
  if (tool === "memory" && command === "view" && asText(path).startsWith("/memories/") && asText(path).endsWith(".md"))
    return [{ ...open, text: asText(path).slice("/memories/".length), scope: "project", ...(agent && { agent }) }];
  if (!asText(name) || !READ_TOOL.test(asText(tool))) return [];
  return [{ ...open, text: asText(name), ...((scope === "project" || scope === "global") && { scope }) }];
}

/** For the texts that hooks added to a prompt. */
export const recallFacts = (texts: string[]): Fact[] =>
  texts
    .filter((text) => text.includes("carryover-context"))
    .flatMap((text) =>
      Array.from(text.matchAll(RECALLED_HEADING), ([, path = ""]): Fact => ({ kind: "recall", path })),
    );
