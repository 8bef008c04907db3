import { hunksBetween } from "../changes/diff.ts";
import type { Approval } from "../index.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { count } from "../system/words.ts";
import { lines } from "../terminal/layout.ts";
import { printError, style, unstyled } from "../terminal/output.ts";
import { type Chat, type ChatOptions, type CommandLine, openChat, resumeHint } from "./chat.ts";
import { clientOf } from "./client.ts";
import { addToHistory, readHistory } from "./history.ts";
import { type Keyboard, openKeyboard } from "./keyboard.ts";
import { modelOf } from "./model.ts";
import { commandFor } from "./slash.ts";
import { takeTurn } from "./turn.ts";

/** All of it, since the user is asked to answer for it. */
async function inWords({ tool, input, change, reason }: Approval): Promise<string> {
  if (!change) return unstyled(lines(`The settings ask about ${tool} ${JSON.stringify(input)}`, reason));
  const rows = (await hunksBetween(change.before, change.after)).flatMap(({ line, removed, added }) => [
    style.dim(`@@ line ${line}`),
    ...removed.map((text) => style.red(`- ${unstyled(text).trimEnd()}`)),
    ...added.map((text) => style.green(`+ ${unstyled(text).trimEnd()}`)),
  ]);
  return rows.join("\n");
}

/** Runs `work`, and words a failure, after which the chat goes on. */
async function reported(chat: Chat, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    chat.note(lines(causeOf(error), error instanceof CarryoverError && error.hint), style.red);
  }
  chat.endTurn();
}

export async function converse(call: CommandLine, options: ChatOptions, first: string): Promise<void> {
  let keyboard: Keyboard;
  let busy: AbortController | undefined;
  const chat = await openChat(call, options, async (request) => {
    const { change } = request;
    printError(await inWords(request));
    const verb = change?.before === null ? "Create" : "Change";
    const question = change ? `${verb} ${call.short(change.path)}?` : "Allow it?";
    return /^y(es)?$/i.test(await keyboard.ask(`${question} [y/N]`));
  });
  const { workspace, session } = chat;
  const earlier = session.messages().length;
  const parts = [
    modelOf(chat),
    session.agent,
    `${count(session.context().files.length, "file")} loaded`,
    earlier > 0 && `resumed with ${count(earlier, "message")}`,
  ];
  chat.note(`${parts.filter(Boolean).join(", ")}. /help lists the commands.`);
  await reported(chat, () => clientOf(workspace));
  let typed: string[] = [];
  await reported(chat, () => {
    typed = readHistory(workspace);
  });
  keyboard = openKeyboard(typed, () => {
    busy?.abort();
    return busy !== undefined;
  });

  for (let line = first || (await keyboard.prompt()); line !== undefined; line = await keyboard.prompt()) {
    const text = line.trim();
    if (/^\/(exit|quit)$/.test(text)) break;
    if (!text) continue;
    busy = new AbortController();
    chat.signal = busy.signal;
    await reported(chat, () => addToHistory(workspace, chat.session.id, text));
    await reported(chat, () => commandFor(text)?.(chat, keyboard) ?? takeTurn(chat, text));
    busy = undefined;
  }
  keyboard.close();
  if (chat.session.messages().length > 0) chat.note(resumeHint(chat));
}
