// Decides which parts of a merged folder may be sent to the remote.
import { entryTarget, type IndexBlock, parseBlocks } from "../notes/index/entries.ts";
import { isIndexFile, isNoteFile } from "../notes/names.ts";
import { findSecrets } from "../secrets/index.ts";
import { describeSecrets } from "./local-files.ts";
import { entryText, pickIndexFiles } from "./merge/index-files.ts";
import { type FileTexts, setText } from "./syncable.ts";

/**
 * Removes from an index file its secrets, and its lines about notes that are `held` back, which may quote part of a
 * secret. Lines that the remote already has may stay, and the remote's entry for a held note replaces ours.
 */
async function removeUnsendableLines(
  file: string,
  text: string,
  held: Map<string, string>,
  theirs: IndexBlock[],
  isMissing: (file: string) => boolean,
): Promise<string> {
  const secrets = await findSecrets(text);
  let [end, kept] = [0, ""];
  for (const block of parseBlocks(file, text)) {
    const start = end;
    end += block.text.length;
    const secret = secrets.find(({ range }) => range[0] < end && range[1] > start);
    const subject = entryTarget(block);
    // A shortened entry may end in part of a secret, which can only be detected in the full note.
    const isUncheckable = subject !== undefined && isMissing(subject) && block.text.includes("…");
    const isAboutHeld = isUncheckable || block.targets.some((target) => held.has(target));
    if ((!secret && !isAboutHeld) || theirs.some((known) => entryText(known) === entryText(block))) {
      kept += block.text;
      continue;
    }
    if (secret && !isAboutHeld)
      held.set(file, `line ${secret.line} contains a secret (${secret.kind}); the rest is sent`);
    const theirEntry = subject && theirs.find((known) => entryTarget(known) === subject);
    if (theirEntry && !text.includes(entryText(theirEntry))) kept += `${entryText(theirEntry)}\n`;
  }
  return kept;
}

/** Returns the remote's new files, and why each `held` file is not sent. `blocked` lists the unsyncable files. */
export async function selectOutgoing(dir: string, ours: FileTexts, theirs: FileTexts, blocked: Map<string, string>) {
  const changed = [...ours].filter(([file, text]) => !isIndexFile(dir, file) && theirs.get(file) !== text);
  // A file that is not sent keeps the remote's text.
  const held = new Map([...blocked, ...(await describeSecrets(dir, changed))]);
  const texts = new Map(ours);
  for (const file of held.keys()) setText(texts, file, theirs.get(file) ?? null);
  const isMissing = (file: string): boolean => isNoteFile(dir, file) && !ours.has(file);
  const known = [...pickIndexFiles(dir, theirs)].flatMap(([file, text]) => parseBlocks(file, text));
  for (const [file, text] of pickIndexFiles(dir, ours)) {
    if (text !== theirs.get(file)) texts.set(file, await removeUnsendableLines(file, text, held, known, isMissing));
  }
  return { texts, held };
}
