// The instruction files that a host does not load by itself.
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

/** For hosts that set no cap: about 50,000 tokens. */
const OWN_CAP = 200_000;
const MAX_NAMED = 40;
const GUIDANCE = savingGuidance(
  "Use the carryover server's tools: remember, search (notes and past sessions), read and forget.",
);

/** What a file of the host's own says. One that cannot be read says nothing to the host either. */
async function contentOf(file: string, fromByte = 0): Promise<string> {
  try {
    const bytes = readBytes(file, MAX_FILE_BYTES) ?? Buffer.alloc(0);
    const start = fromByte && bytes.lastIndexOf("\n", fromByte - 1) + 1;
    return withLineFeeds((await loadedText(bytes.toString("utf8", start))).content);
  } catch {
    return "";
  }
}

/** People give a host its own copy of a file as often as a link to it. Of one that it cuts short, it lacks the rest. */
async function lacking(
  supply: HostInstructions,
  { host, workspace }: HookCall,
  files: LoadedFile[],
  touched: string[],
): Promise<LoadedFile[]> {
  const rests = new Map<string, string>();
  for (const { path, cutAt } of files.length > 0
    ? await supply.ownFiles(workspace, host.configDir(workspace), touched)
    : []) {
    const rest = cutAt === undefined ? "" : `(Its start was given above. It goes on:)\n${await contentOf(path, cutAt)}`;
    rests.set(await contentOf(path), rest);
  }
  return files.flatMap((file) => {
    if (file.withheld) return file;
    const content = rests.get(withLineFeeds(file.content)) ?? file.content;
    return content ? { ...file, content } : [];
  });
}

const naming = (why: string, files: LoadedFile[]): string[] => {
  const more =
    files.length > MAX_NAMED ? [`and ${files.length - MAX_NAMED} more, which \`carryover context\` lists`] : [];
  return files.length > 0 ? [[why, ...files.slice(0, MAX_NAMED).map((file) => file.path), ...more].join("\n- ")] : [];
};

/** Whole files, as many as fit, and the paths of the others. */
async function answerWith(
  supply: HostInstructions,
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
        ...naming("These files apply too, but do not fit here. Read them before you go on:", named),
        ...ending,
      ].join("\n\n"),
    );

  let room = supply.maxAnswerBytes?.(call.host.configDir(call.workspace), call.event) ?? OWN_CAP;
  for (const file of [...leftOut]) {
    const section = fileSection({ ...file, content: await maskSecrets(file.content) });
    const others = leftOut.filter((other) => other !== file);
    if (Buffer.byteLength(text([section], others)) > room) continue;
    room -= Buffer.byteLength(`${section}\n\n`);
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

export async function supplyStart(call: HookCall, supply: HostInstructions): Promise<HookAnswer | undefined> {
  const { files, skipped, memoryDir, untrusted } = await call.memory.context({ forModel: true });
  return answerWith(
    supply,
    call,
    await lacking(supply, call, files, []),
    memoryDir && !untrusted ? [GUIDANCE] : [],
    skipped,
  );
}

export async function supplyTouched(
  call: HookCall,
  supply: HostInstructions,
  touched: string[],
): Promise<HookAnswer | undefined> {
  const instructions = await loadInstructions(call.workspace);
  const atStart = new Set(instructions.files().map((file) => file.realPath));
  for (const file of touched) await instructions.touch(file);
  for (const { cause, path } of instructions.skipped()) if (cause === "already-read") call.given.claim(realPath(path));
  const brought = instructions.files().filter((file) => !atStart.has(file.realPath));
  const files = (await lacking(supply, call, brought, touched)).filter((file) => call.given.claim(file.realPath));
  return answerWith(supply, call, files, []);
}
