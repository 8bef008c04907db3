// The interactive chat: reads prompts and slash commands until the input ends.
import { diffLines } from "../changes/diff.ts";
import type { Approval } from "../index.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { count } from "../system/format.ts";
import { lines } from "../terminal/layout.ts";
import { printError, stripStyles, style } from "../terminal/output.ts";
import { answerPrompt } from "./agent-loop.ts";
import { type Chat, type ChatOptions, type CommandLine, openChat, resumeHint } from "./chat.ts";
import { createClient } from "./client.ts";
import { type Keyboard, openKeyboard } from "./keyboard.ts";
import { chooseModel } from "./model.ts";
import { readSavedPrompts, savePrompt } from "./prompt-history.ts";
import { parseSlashCommand } from "./slash-commands.ts";

/** Shows the whole call or diff, never shortened, since the user is about to approve it. */
async function formatApproval({ tool, input, change, reason }: Approval): Promise<string> {
  if (!change) return stripStyles(lines(`The settings ask you to approve ${tool} ${JSON.stringify(input)}`, reason));
  const rows = (await diffLines(change.before, change.after)).flatMap(({ line, removed, added }) => [
    style.dim(`@@ line ${line}`),
    ...removed.map((text) => style.red(`- ${stripStyles(text).trimEnd()}`)),
    ...added.map((text) => style.green(`+ ${stripStyles(text).trimEnd()}`)),
  ]);
  return rows.join("\n");
}

/** Runs `work` and prints any error, so that the chat can continue. */
async function reportErrors(chat: Chat, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    chat.status(lines(errorMessage(error), error instanceof CarryoverError && error.hint), style.red);
  }
  chat.endTurn();
}

export async function runInteractiveChat(cli: CommandLine, options: ChatOptions, firstPrompt: string): Promise<void> {
  let keyboard: Keyboard;
  let running: AbortController | undefined;
  const chat = await openChat(cli, options, async (request) => {
    const { change } = request;
    printError(await formatApproval(request));
    const verb = change?.before === null ? "Create" : "Change";
    const question = change ? `${verb} ${cli.short(change.path)}?` : "Allow it?";
    return /^y(es)?$/i.test(await keyboard.ask(`${question} [y/N]`));
  });
  const { workspace, session } = chat;
  const earlier = session.messages().length;
  const parts = [
    chooseModel(chat),
    session.agent,
    `${count(session.context().files.length, "file")} loaded`,
    earlier > 0 && `resumed with ${count(earlier, "message")}`,
  ];
  chat.status(`${parts.filter(Boolean).join(", ")}. /help lists the commands.`);
  await reportErrors(chat, () => createClient(workspace));
  let savedPrompts: string[] = [];
  await reportErrors(chat, () => {
    savedPrompts = readSavedPrompts(workspace);
  });
  keyboard = openKeyboard(savedPrompts, () => {
    running?.abort();
    return running !== undefined;
  });

  for (let line = firstPrompt || (await keyboard.prompt()); line !== undefined; line = await keyboard.prompt()) {
    const text = line.trim();
    if (/^\/(exit|quit)$/.test(text)) break;
    if (!text) continue;
    running = new AbortController();
    chat.signal = running.signal;
    await reportErrors(chat, () => savePrompt(workspace, chat.session.id, text));
    await reportErrors(chat, () => parseSlashCommand(text)?.(chat, keyboard) ?? answerPrompt(chat, text));
    running = undefined;
  }
  keyboard.close();
  if (chat.session.messages().length > 0) chat.status(resumeHint(chat));
}
