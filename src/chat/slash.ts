// The commands that can be typed in a chat. Each calls the session, or a command of the command line.

import type { AgentSession } from "../index.ts";
import { CarryoverError } from "../system/errors.ts";
import { age, clip, count, withCommas } from "../system/words.ts";
import { lines, paragraphs, table } from "../terminal/layout.ts";
import { print } from "../terminal/output.ts";
import { type Chat, resumeHint } from "./chat.ts";
import type { Keyboard } from "./keyboard.ts";
import { compact } from "./turn.ts";

const CHOICES = 20;

type Action = (chat: Chat, keyboard: Keyboard, rest: string) => Promise<void>;

async function runCommand(chat: Chat, name: string, args: string[] = [], options = {}): Promise<void> {
  print(await chat.call.runCommand(name, args, options));
}

/** The item whose number, or whose first cell, the user gives. */
async function choose<T>(keyboard: Keyboard, question: string, items: T[], cells: (item: T) => string[]): Promise<T> {
  print(
    table(
      items.map((item, i) => [`${i + 1}.`, ...cells(item)]),
      { right: [0], indent: "  " },
    ),
  );
  const answer = await keyboard.ask(question);
  const chosen = items.find((item, i) => answer === String(i + 1) || answer === cells(item)[0]);
  if (chosen === undefined) throw new CarryoverError("bad-input", "None was chosen, so nothing was changed.");
  return chosen;
}

function switchTo(chat: Chat, session: AgentSession): void {
  Object.assign(chat, { session, rules: [] });
}

const saveRule: Action = async (chat, keyboard, text) => {
  if (!text) throw new CarryoverError("bad-input", "Give the rule after the #.");
  const scopes = { project: "this project, for everyone", local: "this project, for you", user: "all your projects" };
  const [to] = await choose(keyboard, "Save it for which scope?", Object.entries(scopes), (cells) => cells);
  await runCommand(chat, "remember", [text], { to });
  chat.rules.push(text);
};

const showContext: Action = async ({ session, call: { short } }) => {
  const { files, tokens, recalled, saved } = session.context();
  const total = Object.values(tokens).reduce((sum, n) => sum + n, 0);
  const listed = (title: string, rows: string[][]) =>
    rows.length > 0 && lines(title, table(rows, { indent: "  ", right: [3] }));
  print(
    paragraphs(
      lines(
        `About ${count(total, "token")}`,
        table(
          Object.entries(tokens).map(([part, n]) => [part, withCommas(n)]),
          { indent: "  ", right: [1] },
        ),
      ),
      listed(
        "Loaded",
        files.map((file) => [short(file.path), file.scope, file.when, withCommas(file.tokens)]),
      ),
      listed(
        "Recalled",
        recalled.map((path) => [short(path)]),
      ),
      listed(
        "Saved",
        saved.map((path) => [short(path)]),
      ),
    ),
  );
};

const resume: Action = async (chat, keyboard, given) => {
  const { memory } = chat.call;
  const others = given
    ? []
    : (await memory.sessions({ host: "claude-code", limit: CHOICES })).filter(
        ({ sessionId, transcripts }) => sessionId !== chat.session.id && transcripts.length > 0,
      );
  if (!given && others.length === 0) throw new CarryoverError("not-found", "This project has no other session.");
  const id =
    given ||
    (
      await choose(keyboard, "Resume which?", others, ({ sessionId, lastActive, title }) => [
        sessionId.slice(0, 8),
        age(lastActive),
        clip(title, 60),
      ])
    ).sessionId;
  switchTo(chat, await memory.startSession({ ...chat.shared, resume: id }));
  chat.note(`Resumed ${chat.session.id}, with ${count(chat.session.messages().length, "message")}.`);
};

const rewind: Action = async (chat, keyboard) => {
  const points = chat.session.checkpoints().slice(-CHOICES);
  if (points.length === 0) throw new CarryoverError("not-found", "There is no prompt to go back to.");
  const { id, files } = await choose(keyboard, "Go back to before which prompt?", points, ({ text, files }) => [
    `"${clip(text, 60)}"`,
    files.length > 0 ? `${count(files.length, "file")} changed since` : "",
  ]);
  const what =
    files.length > 0
      ? await choose(keyboard, "Restore what?", ["both", "files", "conversation"] as const, (word) => [word])
      : "conversation";
  const { restored, skipped } = await chat.session.rewind(id, what);
  for (const path of restored) chat.note(`Restored ${path}`);
  for (const { path, reason } of skipped) chat.onWarning(`${path} was not restored. ${reason}`);
  if (what !== "files") chat.note("Rewound the conversation.");
};

const clear: Action = async (chat) => {
  const hint = chat.session.messages().length > 0 && resumeHint(chat).replace("this session", "the old one");
  switchTo(chat, await chat.session.clear());
  chat.note(lines("Started a new session.", hint));
};

const summarise: Action = async (chat, _, focus) => {
  await compact(chat, focus || undefined);
  chat.rules = [];
  chat.note("Compacted, and read the instructions and the index again.");
};

const COMMANDS: [usage: string, help: string, action?: Action][] = [
  ["/memory", "Where the instructions and notes are", (chat) => runCommand(chat, "overview")],
  ["/context", "What is in the context now", showContext],
  ["/clear", "Start a new session", clear],
  ["/compact [focus]", "Replace the conversation with a summary", summarise],
  ["/resume [id]", "Go on with another session", resume],
  ["/rewind", "Restore files, the conversation or both", rewind],
  ["/init", "Draft a CLAUDE.md", (chat) => runCommand(chat, "init")],
  [
    "/help",
    "Show this list",
    async () =>
      print(
        table(
          COMMANDS.map(([usage, help]) => [usage, help]),
          { indent: "  " },
        ),
      ),
  ],
  ["/exit", "Leave; so does Ctrl-D"],
  ["# text", "Save a rule"],
];

/** What a typed line asks for, unless it is a prompt. A path such as /etc/hosts is no command, nor a pasted heading a rule. */
export function commandFor(line: string): ((chat: Chat, keyboard: Keyboard) => Promise<void>) | undefined {
  if (/^#( .*)?$/.test(line)) return (chat, keyboard) => saveRule(chat, keyboard, line.slice(1).trim());
  const [, name, rest = ""] = /^(\/[a-z]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (!name) return undefined;
  const action = COMMANDS.find(([usage]) => usage.split(" ")[0] === name)?.[2];
  if (action) return (chat, keyboard) => action(chat, keyboard, rest);
  throw new CarryoverError("bad-input", `There is no command ${name}.`, { hint: "/help lists them." });
}
