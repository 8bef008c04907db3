// Finds the calls that may have put a note in front of the model. Memory folders can be anywhere and settings change, so
// every Markdown file counts here. Which of them are notes is decided when someone asks.
import { findFilesRead } from "../../hosts/reading/shell-reads.ts";
import type { Call, Use } from "./types.ts";

export function listUses(call: Call): Use[] {
  const when = { at: call.at, call: call.call };
  const opened = (files: string[]): Use[] => files.flatMap((path) => (path.endsWith(".md") ? { path, ...when } : []));
  if (call.kind === "recall") return [{ path: call.path, recalled: true, ...when }];
  if (call.kind === "open") return [{ name: call.text, scope: call.scope, agent: call.agent, ...when }];
  if (call.kind === "read") return opened([call.path]);
  const mayRead = call.kind === "command" && call.error === undefined && call.text.includes(".md");
  return mayRead ? opened(findFilesRead(call.text, { keepHome: true })) : [];
}
