// Defines the commands that can be typed in a chat. Each calls the session, or runs a `carryover` command.
import type { AgentSession } from "../index.ts";
import { CarryoverError } from "../system/errors.ts";
import { clip, count, formatAge, withCommas } from "../system/format.ts";
import { lines, paragraphs, table } from "../terminal/layout.ts";
import { print } from "../terminal/output.ts";
import { compact } from "./agent-loop.ts";
import { type Chat, resumeHint } from "./chat.ts";
import type { Keyboard } from "./keyboard.ts";

const MAX_CHOICES = 20;

/** `argument` is the text after the command's name. */
type Action = (chat: Chat, keyboard: Keyboard, argument: string) => Promise<void>;

const indented = (rows: string[][], ...right: number[]): string => table(rows, { indent: "  ", right });

/** Prints a numbered list, and returns the item whose number or first cell the user types. */
async function choose<T>(keyboard: Keyboard, question: string, items: T[], cells: (item: T) => string[]): Promise<T> {
  const rows = items.map((item, i) => [`${i + 1}.`, ...cells(item)]);
  print(indented(rows, 0));
  const answer = await keyboard.ask(question);
  const chosen = items.find((item, i) => answer === String(i + 1) || answer === cells(item)[0]);
  if (chosen === undefined) throw new CarryoverError("bad-input", "Nothing was chosen, so nothing was changed.");
  return chosen;
}

// `chat.rules` holds the instructions typed after `#`. The session that takes over has read them from their files.
const switchTo = (chat: Chat, session: AgentSession) => Object.assign(chat, { session, rules: [] });

const saveRule: Action = async (chat, keyboard, text) => {
  if (!text) throw new CarryoverError("bad-input", "Give the instruction after the #.");
  const scopes = { project: "this project, for everyone", local: "this project, for you", user: "all your projects" };
  const [to] = await choose(keyboard, "Save it for which scope?", Object.entries(scopes), (cells) => cells);
  print(await chat.cli.runCommand("remember", [text], { to }));
  chat.rules.push(text);
};

const showContext: Action = async ({ session, cli: { short } }) => {
  const { files, tokens, recalled, saved } = session.context();
  const total = Object.values(tokens).reduce((sum, n) => sum + n, 0);
  const parts = Object.entries(tokens).map(([part, n]) => [part, withCommas(n)]);
  const sections = Object.entries({
    Loaded: files.map((file) => [short(file.path), file.scope, file.when, withCommas(file.tokens)]),
    Recalled: recalled.map((path) => [short(path)]),
    Saved: saved.map((path) => [short(path)]),
  }).map(([title, rows]) => rows.length > 0 && lines(title, indented(rows, 3)));
  print(paragraphs(lines(`About ${count(total, "token")}`, indented(parts, 1)), ...sections));
};

async function chooseSession({ cli, session }: Chat, keyboard: Keyboard): Promise<string> {
  const recent = await cli.memory.sessions({ host: "claude-code", limit: MAX_CHOICES });
  const others = recent.filter(({ sessionId, transcripts }) => sessionId !== session.id && transcripts.length > 0);
  if (others.length === 0) throw new CarryoverError("not-found", "This project has no other session.");
  const chosen = await choose(keyboard, "Resume which?", others, ({ sessionId, lastActive, title }) => [
    sessionId.slice(0, 8),
    formatAge(lastActive),
    clip(title, 60),
  ]);
  return chosen.sessionId;
}

const resume: Action = async (chat, keyboard, typedId) => {
  const id = typedId || (await chooseSession(chat, keyboard));
  switchTo(chat, await chat.cli.memory.startSession({ ...chat.sessionOptions, resume: id }));
  chat.status(`Resumed ${chat.session.id}, with ${count(chat.session.messages().length, "message")}.`);
};

const rewind: Action = async (chat, keyboard) => {
  const points = chat.session.checkpoints().slice(-MAX_CHOICES);
  if (points.length === 0) throw new CarryoverError("not-found", "There is no prompt to go back to.");
  const { id, files } = await choose(keyboard, "Go back to before which prompt?", points, ({ text, files }) => [
    `"${clip(text, 60)}"`,
    files.length > 0 ? `${count(files.length, "file")} changed since` : "",
  ]);
  const what =
    files.length > 0
      ? await choose(keyboard, "Restore what?", ["both", "files", "conversation"] as const, (kind) => [kind])
      : "conversation";
  const { restored, skipped } = await chat.session.rewind(id, what);
  for (const path of restored) chat.status(`Restored ${path}`);
  for (const { path, reason } of skipped) chat.onWarning(`${path} was not restored. ${reason}`);
  if (what !== "files") chat.status("Rewound the conversation.");
};

const clear: Action = async (chat) => {
  const hint = chat.session.messages().length > 0 && resumeHint(chat).replace("this session", "the old one");
  switchTo(chat, await chat.session.clear());
  chat.status(lines("Started a new session.", hint));
};

const summarise: Action = async (chat, _, focus) => {
  await compact(chat, focus || undefined);
  chat.rules = [];
  chat.status("Compacted, and read the instructions and the index again.");
};

const showHelp: Action = async () => print(indented(COMMANDS.map(([usage, help]) => [usage, help])));

const COMMANDS: [usage: string, help: string, action?: Action][] = [
  ["/memory", "Where the instructions and notes are", ({ cli }) => cli.runCommand("overview", [], {}).then(print)],
  ["/context", "What is in the context now", showContext],
  ["/clear", "Start a new session", clear],
  ["/compact [focus]", "Replace the conversation with a summary", summarise],
  ["/resume [id]", "Continue another session", resume],
  ["/rewind", "Restore files, the conversation or both", rewind],
  ["/init", "Draft a CLAUDE.md", ({ cli }) => cli.runCommand("init", [], {}).then(print)],
  ["/help", "Show this list", showHelp],
  ["/exit", "Leave the chat, as Ctrl-D does"],
  ["# text", "Save an instruction"],
];

/** Returns undefined for an ordinary prompt, which includes a path such as /etc/hosts and a pasted heading. */
export function parseSlashCommand(line: string): ((chat: Chat, keyboard: Keyboard) => Promise<void>) | undefined {
  if (/^#( .*)?$/.test(line)) return (chat, keyboard) => saveRule(chat, keyboard, line.slice(1).trim());
  const [, name, rest = ""] = /^(\/[a-z]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (!name) return undefined;
  const action = COMMANDS.find(([usage]) => usage.split(" ")[0] === name)?.[2];
  if (action) return (chat, keyboard) => action(chat, keyboard, rest);
  throw new CarryoverError("bad-input", `There is no command ${name}.`, { hint: "/help lists them." });
}
