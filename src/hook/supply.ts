// Gives a host the instruction files that it does not load by itself.
import { savingGuidance } from "../context/guidance.ts";
import { fileSection, mayHandOver, notUtf8In } from "../context/prompt.ts";
import type { HookAnswer, HostInstructions } from "../hosts/hooks.ts";
import { wrapInjected } from "../hosts/own-output.ts";
import { loadInstructions } from "../instructions/instructions.ts";
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { loadedText } from "../markdown/loaded-text.ts";
import { maskSecrets } from "../secrets/index.ts";
import { readBytes } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { count } from "../system/words.ts";
import type { HookCall } from "./call.ts";

/** The limit for hosts that set none. It is about 50,000 tokens. */
const DEFAULT_MAX_ANSWER_BYTES = 200_000;
const MAX_LISTED_PATHS = 40;
const GUIDANCE = savingGuidance(
  "Use the carryover server's tools: remember, search (notes and past sessions), read and forget.",
);

/** Reads one of the host's own files. An unreadable file counts as empty, since the host cannot read it either. */
async function readOwnFile(file: string, fromByte = 0): Promise<string> {
  try {
    const bytes = readBytes(file, MAX_FILE_BYTES) ?? Buffer.alloc(0);
    const start = fromByte && bytes.lastIndexOf("\n", fromByte - 1) + 1;
    return withLineFeeds((await loadedText(bytes.toString("utf8", start))).content);
  } catch {
    return "";
  }
}

/**
 * Leaves out the files that the host already has. They are compared by content, because people copy a file for a host
 * as often as they symlink it. If the host truncates a file, only the rest of it is returned.
 */
async function findMissingFiles(
  hostInstructions: HostInstructions,
  { host, workspace }: HookCall,
  files: LoadedFile[],
  touched: string[],
): Promise<LoadedFile[]> {
  const remainders = new Map<string, string>();
  for (const { path, cutAt } of files.length > 0
    ? await hostInstructions.ownFiles(workspace, host.configDir(workspace), touched)
    : []) {
    const rest =
      cutAt === undefined ? "" : `(Its start was given above. It goes on:)\n${await readOwnFile(path, cutAt)}`;
    remainders.set(await readOwnFile(path), rest);
  }
  return files.flatMap((file) => {
    if (file.withheld) return file;
    const content = remainders.get(withLineFeeds(file.content)) ?? file.content;
    return content ? { ...file, content } : [];
  });
}

const listPaths = (heading: string, files: LoadedFile[]): string[] => {
  const more =
    files.length > MAX_LISTED_PATHS
      ? [`and ${files.length - MAX_LISTED_PATHS} more, which \`carryover context\` lists`]
      : [];
  return files.length > 0
    ? [[heading, ...files.slice(0, MAX_LISTED_PATHS).map((file) => file.path), ...more].join("\n- ")]
    : [];
};

/** Includes as many whole files as fit in one answer, and lists the paths of the others. */
async function buildAnswer(
  hostInstructions: HostInstructions,
  call: HookCall,
  files: LoadedFile[],
  closing: string[],
  skipped: SkippedFile[] = [],
): Promise<HookAnswer | undefined> {
  const untrusted = files.filter((file) => file.untrusted);
  const garbled = notUtf8In({ files, skipped });
  const withheld = [
    untrusted.length > 0 &&
      `${count(untrusted.length, "file")} from outside this repository left out until you run \`carryover trust\``,
    garbled.length > 0 &&
      `${count(garbled.length, "file")} left out for not being UTF-8 text, which \`carryover doctor\` names`,
  ]
    .filter(Boolean)
    .join("; ");
  const ending = [...(withheld ? [`Tell the user once: ${withheld}.`] : []), ...closing];
  const leftOut = files.filter(mayHandOver);
  const sections: string[] = [];
  const text = (more: string[], named: LoadedFile[]): string =>
    wrapInjected(
      [
        ...more,
        ...listPaths("These files apply too, but do not fit here. Read them before you go on:", named),
        ...ending,
      ].join("\n\n"),
    );

  let bytesLeft =
    hostInstructions.maxAnswerBytes?.(call.host.configDir(call.workspace), call.event) ?? DEFAULT_MAX_ANSWER_BYTES;
  for (const file of [...leftOut]) {
    const section = fileSection({ ...file, content: await maskSecrets(file.content) });
    const others = leftOut.filter((other) => other !== file);
    if (Buffer.byteLength(text([section], others)) > bytesLeft) continue;
    bytesLeft -= Buffer.byteLength(`${section}\n\n`);
    sections.push(section);
    leftOut.splice(leftOut.indexOf(file), 1);
  }
  if (files.length + ending.length === 0) return undefined;
  const notice = [
    withheld,
    leftOut.length > 0 &&
      `${count(leftOut.length, "instruction file")} did not fit, and the agent was told to read them`,
  ];
  return { context: text(sections, leftOut), notice: notice.filter(Boolean).join("; ") };
}

export async function supplyStart(call: HookCall, hostInstructions: HostInstructions): Promise<HookAnswer | undefined> {
  const { files, skipped, memoryDir, untrusted } = await call.memory.context({ forModel: true });
  return buildAnswer(
    hostInstructions,
    call,
    await findMissingFiles(hostInstructions, call, files, []),
    memoryDir && !untrusted ? [GUIDANCE] : [],
    skipped,
  );
}

export async function supplyTouched(
  call: HookCall,
  hostInstructions: HostInstructions,
  touched: string[],
): Promise<HookAnswer | undefined> {
  const instructions = await loadInstructions(call.workspace);
  const atStart = new Set(instructions.files().map((file) => file.realPath));
  for (const file of touched) await instructions.touch(file);
  for (const { cause, path } of instructions.skipped()) if (cause === "already-read") call.given.claim(realPath(path));
  const newFiles = instructions.files().filter((file) => !atStart.has(file.realPath));
  const files = (await findMissingFiles(hostInstructions, call, newFiles, touched)).filter((file) =>
    call.given.claim(file.realPath),
  );
  return buildAnswer(hostInstructions, call, files, []);
}
