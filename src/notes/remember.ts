import path from "node:path";
import { commitInTransaction, recordOutsideChanges } from "../changes/commit.ts";
import type { Draft } from "../changes/draft.ts";
import { CarryoverError } from "../system/errors.ts";
import { clip } from "../system/format.ts";
import { normaliseCase } from "../system/spelling.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { NoteFolder } from "./folder.ts";
import {
  composeNote,
  deriveDescription,
  NOTE_TYPES,
  type Note,
  type NoteScope,
  type NoteType,
  plainBody,
  type ScopedNote,
} from "./format.ts";
import { foldIfNeeded, putEntries } from "./index/add-entries.ts";
import { formatEntry } from "./index/entries.ts";
import type { Folding } from "./index/fold.ts";
import { checkNewName, indexPath, isIndexFile, isNoteFile, nameTakenError, noteName, suggestNames } from "./names.ts";
import { resolveInside, staysInside, withExistingCase } from "./resolve-path.ts";
import { normalizeAndValidate, validateText } from "./validate.ts";

export interface RememberOptions {
  type?: NoteType;
  /** If a note with this name exists, its text is replaced. */
  name?: string;
  description?: string;
  /** If this is false, a call that would change an existing note throws `conflict` instead. */
  replace?: boolean;
}

export interface Saved extends ScopedNote {
  status: "created" | "updated" | "unchanged";
  seenBy: string;
  /** The id of the change in the history. */
  change?: string;
  /** This is set if the index had to be folded. */
  folding?: Folding;
  /** This is set if the note could not be added to the index, or if a global note has its name. */
  warning?: string;
  /** The note is global, and no host has the hooks that would give it to an agent. */
  needsHooks?: true;
}

const MAX_DESCRIPTION_CHARS = 300;

function guessType(text: string, scope: NoteScope): NoteType {
  if (/^(I am|I'm|I work|I know|my (name|role|job)|the user is)\b/i.test(text)) return "user";
  if (/^(always|never|don't|do not|stop|avoid|prefer|I prefer|I like|I want|please)\b/i.test(text)) return "feedback";
  return /https?:\/\//.test(deriveDescription(text)) ? "reference" : scope === "global" ? "user" : "project";
}

/** Looks for a note with this `body` at its suggested names and in `sameHash`. Returns its path, or else a free one. */
async function findPathForBody(draft: Draft, dir: string, body: string, sameHash: string[]): Promise<string> {
  const suggested = suggestNames(body).map((name) => path.join(dir, `${name}.md`));
  const asStored = (file: string): string => resolveInside(dir, path.relative(dir, file));
  const isUsable = (file: string): boolean => isNoteFile(dir, file) && staysInside(dir, file);
  const hasBody = async (file: string): Promise<boolean> => {
    if (!(await draft.exists(file).catch(() => false)) || !isUsable(file)) return false;
    const text = await draft.read(file).catch(() => null);
    return text !== null && plainBody(text).normalize() === body.normalize();
  };
  for (const file of [...suggested, ...sameHash.sort()]) if (await hasBody(file)) return asStored(file);
  for (let n = 0; ; n++) {
    const candidate = suggested[n] ?? `${suggested.at(-1)?.slice(0, -".md".length)}-${n}.md`;
    const file = await withExistingCase(draft.store, dir, candidate);
    if ((isUsable(file) && !(await draft.exists(file))) || (await hasBody(file))) return asStored(file);
  }
}

/** Returns the note called `given`, or else the path for a new note with that name. */
async function findPathForName(draft: Draft, dir: string, given: string): Promise<string> {
  const name = given.trim().replace(/\.md$/, "");
  const exact = resolveInside(dir, `${name || "_"}.md`);
  if (name && isNoteFile(dir, exact) && (await draft.exists(exact))) return exact;
  const plain = normaliseCase(name).replace(/\s+/g, "-");
  // A name with an accent may be stored in its other Unicode form.
  const hasOneSpelling = plain === name && name === name.normalize("NFD");
  const [known, other] = hasOneSpelling
    ? []
    : await (await import("./read.ts")).findNotesByLooseName(draft.store, dir, name);
  if (known && !other) return known.note.path;
  checkNewName(plain);
  const file = await withExistingCase(draft.store, dir, resolveInside(dir, `${plain}.md`));
  if (!isNoteFile(dir, file)) throw nameTakenError(noteName(dir, file));
  return resolveInside(dir, path.relative(dir, file));
}

async function create(
  draft: Draft,
  { dir, scope }: NoteFolder,
  file: string,
  body: string,
  given: RememberOptions,
): Promise<Note> {
  const note: Note = {
    name: noteName(dir, file),
    path: file,
    type: given.type ?? guessType(body, scope),
    description: given.description ?? deriveDescription(body),
    modified: new Date().toISOString(),
  };
  await draft.write(file, composeNote(note, body));
  await putEntries(draft, dir, [{ path: file, text: formatEntry(dir, file, note.description), type: note.type }]);
  return note;
}

/** Writing to an index that is not UTF-8 would damage it, so this drops those changes and returns a warning. */
async function skipNonUtf8Index(draft: Draft, dir: string): Promise<string | undefined> {
  const changes = draft.plan().filter((file) => isIndexFile(dir, file.path));
  const nonUtf8 = changes.find(({ path, before }) => before !== null && isNotUtf8(path, before));
  if (!nonUtf8) return undefined;
  for (const { path, before } of changes) await draft.write(path, before);
  return `${nonUtf8.path} is not valid UTF-8, so the index was not updated. Save it as UTF-8, then run \`carryover doctor --fix\`.`;
}

/** Saves a note and its index entry as one change. Saving the same text twice gives one note. */
export async function remember(folder: NoteFolder, text: string, options: RememberOptions = {}): Promise<Saved> {
  const { store, dir, scope, actor, seenBy } = folder;
  const { type, name, replace = true } = options;
  const body = await normalizeAndValidate(text);
  if (type !== undefined && !NOTE_TYPES.includes(type)) {
    throw new CarryoverError("bad-input", `"${type}" is not a type of note.`, {
      hint: `Use ${NOTE_TYPES.join(", ")}.`,
    });
  }
  for (const field of [name, options.description]) {
    if (typeof (field ?? "") !== "string") throw new CarryoverError("bad-input", "A name or description must be text.");
    if (field) await validateText(field);
  }
  const given = { type, description: clip(options.description ?? "", MAX_DESCRIPTION_CHARS) || undefined };

  async function save(draft: Draft, sameHash: string[]) {
    const file =
      name === undefined ? await findPathForBody(draft, dir, body, sameHash) : await findPathForName(draft, dir, name);
    const before = await draft.read(file);
    const note =
      before === null
        ? await create(draft, folder, file, body, given)
        : await (await import("./update.ts")).updateNote(draft, dir, file, body, given);
    const status = before === null ? "created" : before === (await draft.read(file)) ? "unchanged" : "updated";
    if (status === "updated" && !replace) throw nameTakenError(note.name);
    const folding = await foldIfNeeded(draft, dir, file);
    const warning = await skipNonUtf8Index(draft, dir);
    return { ...note, status, ...(warning ? { warning } : { folding }) } as const;
  }

  const { result, change } = await store.write(async (transaction) => {
    // Claude Code adds each new note to the index, so the folder needs a scan only if the index has changed.
    await recordOutsideChanges(transaction, dir, [indexPath(dir)]);
    const sameHash = await transaction.alike(dir, body);
    return commitInTransaction(transaction, { folders: [dir], actor, action: "remember" }, (draft) =>
      save(draft, sameHash),
    );
  });
  return { ...result, scope, seenBy, change: change?.id };
}
