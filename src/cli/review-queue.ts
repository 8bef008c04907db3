// The interactive review: it shows one item at a time, and each decision is a single key.
import readline from "node:readline";
import type { Decision, ReviewItem } from "../index.ts";
import { errorMessage } from "../system/errors.ts";
import { clip } from "../system/format.ts";
import { lines, type ShortenPaths } from "../terminal/layout.ts";
import { print, style } from "../terminal/output.ts";
import { usageError } from "./command.ts";
import { editInEditor } from "./editor.ts";
import { formatDiff } from "./format/changes.ts";

const MAX_TEXT_LINES = 12;

const formatScope = ({ scope, paths }: ReviewItem): string =>
  ({
    project: "project (everyone who works on it)",
    local: "local (only you, in this checkout)",
    user: "user (you, in all your projects)",
    rule: `rule (${paths?.join(", ")})`,
  })[scope ?? "project"];

export function formatReviewItem(item: ReviewItem, short: ShortenPaths): string {
  const { kind, title, reason, path, text, scope, evidence = [], diff = [] } = item;
  const all = text?.split("\n") ?? [];
  const shown = all.length > MAX_TEXT_LINES ? [...all.slice(0, MAX_TEXT_LINES), "…"] : all;
  return lines(
    `${style.cyan(kind)}  ${style.bold(short(title))}`,
    kind === "fix" && path && `  ${style.dim(short(path))}`,
    `  ${short(reason)}`,
    ...evidence.map((quote) => style.dim(`  “${quote}”`)),
    ...shown.map((line) => `  │ ${clip(line, 400)}`),
    ...diff.map((file) => formatDiff(file, short)),
    scope && `  Scope: ${formatScope(item)}`,
  );
}

/** Queues key presses, so that none is lost when the user types quickly. */
function openKeyboard(): { next(): Promise<string>; release(): void } {
  const typed: string[] = [];
  let wake = (): void => {};
  const press = (key: string): void => {
    typed.push(key);
    wake();
  };
  readline.emitKeypressEvents(process.stdin);
  process.stdin.on("keypress", (_, { name = "", ctrl }: readline.Key) => press(ctrl ? `^${name}` : name));
  process.stdin.on("end", () => press("^c"));
  return {
    async next() {
      process.stdin.setRawMode(true).resume();
      if (typed.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      return typed.shift() ?? "";
    },
    release: () => void process.stdin.setRawMode(false).pause(),
  };
}

function listActions({ text, scope }: ReviewItem, canGoBack: boolean): string[] {
  const actions = ["approve", text !== undefined && "edit", scope && "scope", "reject", "next", canGoBack && "back"];
  return [...actions.flatMap((action) => action || []), "quit"];
}

async function editItem(item: ReviewItem): Promise<ReviewItem> {
  try {
    const text = await editInEditor({ path: `${item.kind}.md`, text: `${item.text}\n` }, async (saved) => saved.trim());
    return text ? { ...item, text } : item;
  } catch (error) {
    print(style.red(errorMessage(error)));
    return item;
  }
}

function withNextScope(item: ReviewItem): ReviewItem {
  const scopes: ReviewItem["scope"][] = ["project", "local", "user"];
  if (item.paths) scopes.push("rule");
  return { ...item, scope: scopes[(scopes.indexOf(item.scope) + 1) % scopes.length] };
}

/** Collects decisions until the queue ends or the user quits, without applying them. Ctrl-C discards them all. */
export async function askForDecisions(queue: ReviewItem[], short: ShortenPaths): Promise<Decision[]> {
  const [items, decisions, keyboard] = [[...queue], new Map<string, Decision>(), openKeyboard()];
  try {
    for (let at = 0, item = items[0]; item; item = items[at]) {
      const keys = listActions(item, at > 0);
      print(`\n${style.dim(`${at + 1}/${items.length}`)} ${formatReviewItem(item, short)}`);
      print(`  ${keys.map((key) => `[${style.bold(key.charAt(0))}]${key.slice(1)}`).join("  ")}`);
      let choice: string | undefined;
      while (!choice) {
        const pressed = await keyboard.next();
        if (pressed === "^c") throw usageError("Nothing was changed.");
        choice = keys.find((key) => key.charAt(0) === pressed);
      }
      keyboard.release();
      if (choice === "quit") break;
      if (choice === "edit") items[at] = await editItem(item);
      else if (choice === "scope") items[at] = withNextScope(item);
      else at += choice === "back" ? -1 : 1;
      const { id, text, scope } = item;
      if (choice === "next") decisions.delete(id);
      if (choice !== "approve" && choice !== "reject") continue;
      decisions.set(id, { id, action: choice, text, scope });
      print(choice === "approve" ? style.green("  Approved") : style.yellow("  Rejected"));
    }
  } finally {
    keyboard.release();
  }
  return [...decisions.values()];
}
