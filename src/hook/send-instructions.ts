// Gives a host the instruction files that it does not load by itself.

import { formatFileSection, listNonUtf8Paths, maySendToModel } from "../context/files-for-model.ts";
import { savingGuidance } from "../context/saving-guidance.ts";
import type { HookAnswer } from "../hosts/hooks.ts";
import { wrapInjected } from "../hosts/injected-text.ts";
import { loadInstructions } from "../instructions/instructions.ts";
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { parseLoadedText } from "../markdown/loaded-text.ts";
import { maskSecrets } from "../secrets/index.ts";
import { readBytes } from "../system/files.ts";
import { count } from "../system/format.ts";
import { realPath } from "../system/paths.ts";
import type { HookCall } from "./call.ts";

/** The limit for hosts that set none. It is about 50,000 tokens. */
const DEFAULT_MAX_ANSWER_BYTES = 200_000;
const MAX_LISTED_PATHS = 40;
const GUIDANCE = savingGuidance(
  "Use the carryover server's tools: remember, search (notes and past sessions), read and forget.",
);

/** Reads a file that the host loads by itself. An unreadable one counts as empty, as the host cannot read it either. */
async function readHostLoadedFile(file: string, fromByte = 0): Promise<string> {
  try {
    const bytes = readBytes(file, MAX_FILE_BYTES) ?? Buffer.alloc(0);
    const start = fromByte && bytes.lastIndexOf("\n", fromByte - 1) + 1;
    return withLineFeeds((await parseLoadedText(bytes.toString("utf8", start))).content);
  } catch {
    return "";
  }
}

/**
 * Leaves out the files that the host already has. They are compared by content, because people copy a file for a host
 * as often as they symlink it. If the host truncates a file, only the rest of it is returned.
 */
async function findMissingFiles({ host, workspace }: HookCall, files: LoadedFile[], touched: string[] = []) {
  if (files.length === 0) return [];
  const hostInstructions = await host.hooks.instructions?.load();
  const ownFiles = await hostInstructions?.ownFiles(workspace, host.configDir(workspace), touched);
  const remainders = new Map<string, string>();
  for (const { path, maxBytes } of ownFiles ?? []) {
    const rest = maxBytes && `(Its start was given above. It goes on:)\n${await readHostLoadedFile(path, maxBytes)}`;
    remainders.set(await readHostLoadedFile(path), rest || "");
  }
  return files.flatMap((file) => {
    if (file.withheld) return file;
    const content = remainders.get(withLineFeeds(file.content)) ?? file.content;
    return content ? { ...file, content } : [];
  });
}

function listLeftOut(files: LoadedFile[]): string {
  const paths = files.slice(0, MAX_LISTED_PATHS).map((file) => file.path);
  if (files.length > paths.length)
    paths.push(`and ${files.length - paths.length} more, which \`carryover context\` lists`);
  const heading = "These files apply too, but do not fit here. Read them before you go on:";
  return files.length > 0 ? [heading, ...paths].join("\n- ") : "";
}

function describeWithheld(files: LoadedFile[], skipped: SkippedFile[]): string {
  const untrusted = files.filter((file) => file.untrusted).length;
  const garbled = listNonUtf8Paths({ files, skipped }).length;
  const parts = [
    untrusted && `${count(untrusted, "file")} from outside this repository left out until you run \`carryover trust\``,
    garbled && `${count(garbled, "file")} left out for not being UTF-8 text, which \`carryover doctor\` names`,
  ];
  return parts.filter(Boolean).join("; ");
}

/** Includes as many whole files as fit in one answer, and lists the paths of the others. */
async function buildAnswer(call: HookCall, files: LoadedFile[], skipped: SkippedFile[] = [], guidance = "") {
  const { host, workspace, event } = call;
  const withheld = describeWithheld(files, skipped);
  if (files.length === 0 && !withheld && !guidance) return undefined;
  const ending = [withheld && `Tell the user once: ${withheld}.`, guidance];
  const render = (sections: string[], leftOut: LoadedFile[]): string =>
    wrapInjected([...sections, listLeftOut(leftOut), ...ending].filter(Boolean).join("\n\n"));

  const hostInstructions = await host.hooks.instructions?.load();
  let bytesLeft = hostInstructions?.maxAnswerBytes?.(host.configDir(workspace), event) ?? DEFAULT_MAX_ANSWER_BYTES;
  let leftOut = files.filter(maySendToModel);
  const sections: string[] = [];
  for (const file of leftOut) {
    const section = formatFileSection({ ...file, content: await maskSecrets(file.content) });
    const others = leftOut.filter((other) => other !== file);
    if (Buffer.byteLength(render([section], others)) > bytesLeft) continue;
    bytesLeft -= Buffer.byteLength(`${section}\n\n`);
    sections.push(section);
    leftOut = others;
  }
  const tooLarge = `${count(leftOut.length, "instruction file")} did not fit, and the agent was told to read them`;
  const notice = [withheld, leftOut.length > 0 && tooLarge].filter(Boolean).join("; ");
  return { context: render(sections, leftOut), notice };
}

export async function sendStartFiles(call: HookCall): Promise<HookAnswer | undefined> {
  const { files, skipped, memoryDir, untrusted } = await call.memory.context({ forModel: true });
  return buildAnswer(call, await findMissingFiles(call, files), skipped, memoryDir && !untrusted ? GUIDANCE : "");
}

export async function sendTouchedFiles(call: HookCall, touched: string[]): Promise<HookAnswer | undefined> {
  const instructions = await loadInstructions(call.workspace);
  const atStart = new Set(instructions.files().map((file) => file.realPath));
  for (const file of touched) await instructions.touch(file);
  for (const { cause, path } of instructions.skipped())
    if (cause === "already-read") call.injected.claim(realPath(path));
  const newFiles = instructions.files().filter((file) => !atStart.has(file.realPath));
  const missing = await findMissingFiles(call, newFiles, touched);
  const unsent = missing.filter((file) => call.injected.claim(file.realPath));
  return buildAnswer(call, unsent);
}
