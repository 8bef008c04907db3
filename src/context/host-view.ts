// Turns what Claude Code would load into what one host gets: by itself, from carryover, or never.

import path from "node:path";
import type { EventKind } from "../hosts/hooks.ts";
import type { Host } from "../hosts/host.ts";
import { findNestedFolders } from "../instructions/nested-folders.ts";
import type { SkipReason } from "../instructions/skip-reasons.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import { isReadByAgent } from "../instructions/untrusted.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { maskSecrets } from "../secrets/index.ts";
import { groupBy } from "../system/collections.ts";
import { isInside } from "../system/paths.ts";
import { storedPath } from "../system/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findAnswerLimit, findDistrust, findMissingFiles, planStartAdditions, type Recipient } from "./additions.ts";
import { type Context, type LoadOptions, loadContext, toSearchDepth } from "./context.ts";
import { describeOwnFiles } from "./describe-own-files.ts";
import { type OwnFile, readHiddenFiles, readOwnFiles } from "./own-files.ts";
import { leaveOut, type PackedFiles, packFiles } from "./pack-files.ts";

interface Viewer {
  host: Host;
  /** Whether carryover's hooks are registered there. */
  installed: boolean;
}

/** Makes up files in every folder that may have instruction files. */
function listExampleTouches(workspace: Workspace, { waiting }: Context, nested: LoadOptions["nested"]): string[] {
  const mayBeInstructions = (name: string): boolean => /\.md$|^\.claude$/i.test(name);
  const folders = nested ? findNestedFolders(workspace, toSearchDepth(nested), mayBeInstructions).folders : [];
  return [...folders.map((folder) => path.join(folder, "_")), ...waiting.map(({ folder }) => path.join(folder, "_"))];
}

/** Plans the hook's answers to touches. Files that still wait are packed one by one, since no touch is known. */
async function planLaterAnswers(to: Recipient, files: LoadedFile[], own: OwnFile[]) {
  const { missing, unsent } = await findMissingFiles(to, files, own);
  const groups = groupBy(missing, (file) => file.touched ?? file.path);
  const limit = await findAnswerLimit(to);
  const answers = await Promise.all(Array.from(groups.values(), (group) => packFiles(group, [], "", limit)));
  return { sent: answers.flatMap(({ sent }) => sent), unsent: [...unsent, ...answers.flatMap((one) => one.unsent)] };
}

export async function loadHostView(
  { host, installed }: Viewer,
  workspace: Workspace,
  notes: NoteFolder,
  options: LoadOptions = {},
): Promise<Context> {
  const { events, instructions } = host.hooks;
  const { touch = [], nested, alsoSearch = [], forModel } = options;
  const context = await loadContext(workspace, notes, { ...options, forModel: forModel || Boolean(instructions) });
  const at = (kind: EventKind): Recipient => {
    const name = Object.keys(events).find((key) => events[key] === kind) ?? "";
    return { host, workspace, event: { name, kind, conversation: [] } };
  };
  const touched = [touch].flat().map((file) => path.resolve(workspace.cwd, file));
  const examples = instructions ? [...alsoSearch, ...listExampleTouches(workspace, context, nested)] : [];
  const own = {
    start: await readOwnFiles(host, workspace),
    now: await readOwnFiles(host, workspace, touched),
    ever: await readOwnFiles(host, workspace, [...touched, ...examples], () => true),
  };
  const start = await planStartAdditions(at(instructions?.at ?? "start"), context);
  const onTouch = await planLaterAnswers(
    at("touch"),
    context.files.filter(({ when }) => when === "touch"),
    own.now,
  );
  const later = await planLaterAnswers(at("touch"), context.waiting, own.ever);

  const distrust = await findDistrust(host, workspace);
  let blocked: SkipReason | undefined = installed ? undefined : ["not-installed", host.name];
  if (distrust && (await instructions?.load())?.hooksNeedTrust) blocked = ["host-untrusted", distrust];
  const added = ({ sent }: PackedFiles): LoadedFile[] =>
    blocked ? [] : sent.map((file) => ({ ...file, loadedBy: "carryover" }));
  const neverSent = ({ sent, unsent }: PackedFiles): SkippedFile[] => {
    if (!blocked) return unsent;
    const block = (file: LoadedFile | SkippedFile): SkippedFile => leaveOut(file, ...blocked);
    return [...sent.map(block), ...unsent.map((file) => (file.cause === "does-not-fit" ? block(file) : file))];
  };

  const byHost = instructions ? describeOwnFiles(host, workspace, context, own) : context;
  const given = new Set(instructions?.dropsRepeats ? added(start).map((file) => file.realPath) : []);
  const marked = (files: LoadedFile[]): LoadedFile[] =>
    files.flatMap((file) => (file.when === "touch" && given.has(file.realPath) ? [] : { ...file, loadedBy: "host" }));
  const files = [...marked(byHost.files), ...added(start), ...added(onTouch)];
  const hidden = await readHiddenFiles(host, workspace, examples);
  const skipped = context.skipped.map((file) => {
    if (!instructions || !["shadowed", "agents-off"].includes(file.cause)) return file;
    if (distrust && isInside(workspace.checkout, file.path)) return leaveOut(file, "host-untrusted", distrust);
    const hiddenBy = hidden.find((other) => other.path === file.path)?.hiddenBy;
    if (hiddenBy) return leaveOut(file, "host-hidden", hiddenBy);
    return {
      ...file,
      reason: `${host.label} does not load it from here, and carryover follows Claude Code: ${file.reason}`,
    };
  });
  const loadsWhole = new Set(own.ever.flatMap((file) => (file.rest ? [] : file.realPath)));
  const loadsPart = new Set(own.ever.map((file) => file.realPath));
  const waiting = [...marked(byHost.waiting), ...added(later)];
  // A host's settings and imports can name any file of the project, such as `.env`.
  if (isReadByAgent(workspace))
    for (const file of [...files, ...waiting]) file.content = await maskSecrets(file.content);
  return {
    ...context,
    host: host.name,
    installed,
    added: [],
    files: [...files.filter(({ when }) => when === "start"), ...files.filter(({ when }) => when === "touch")],
    waiting,
    skipped: [
      ...[start, onTouch, later].flatMap(neverSent).filter((file) => !loadsWhole.has(storedPath(file.path))),
      ...skipped.filter((file) => !loadsPart.has(storedPath(file.path))),
    ],
  };
}
