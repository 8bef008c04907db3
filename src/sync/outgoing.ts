// What of a merged folder may leave the machine.
import { type Block, parseBlocks, subjectOf } from "../notes/index/entries.ts";
import { isIndexFile, isNoteFile } from "../notes/names.ts";
import { findSecrets } from "../secrets/index.ts";
import { secretsIn } from "./local.ts";
import { indexFilesIn, wordsOf } from "./merge/index-files.ts";
import { setText, type Texts } from "./portable.ts";

/**
 * An index file without its secrets, and without the lines about `held` notes, which may quote part of one. What the
 * remote says already may stay, and its entry for a held note stands in for ours.
 */
async function publicPart(
  file: string,
  text: string,
  held: Map<string, string>,
  theirs: Block[],
  isMissing: (file: string) => boolean,
): Promise<string> {
  const secrets = await findSecrets(text);
  let [end, kept] = [0, ""];
  for (const block of parseBlocks(file, text)) {
    const start = end;
    end += block.text.length;
    const secret = secrets.find(({ range }) => range[0] < end && range[1] > start);
    const subject = subjectOf(block);
    // A clipped entry may end in part of a secret, which only its note would show.
    const isUncheckable = subject !== undefined && isMissing(subject) && block.text.includes("…");
    const isAboutHeld = isUncheckable || block.targets.some((target) => held.has(target));
    if ((!secret && !isAboutHeld) || theirs.some((known) => wordsOf(known) === wordsOf(block))) {
      kept += block.text;
      continue;
    }
    if (secret && !isAboutHeld) held.set(file, `line ${secret.line} holds a secret (${secret.kind}); the rest is sent`);
    const standIn = subject && theirs.find((known) => subjectOf(known) === subject);
    if (standIn && !text.includes(wordsOf(standIn))) kept += `${wordsOf(standIn)}\n`;
  }
  return kept;
}

/** The remote's files as they should become, and why some of ours are not among them. `barred` files stay as they are. */
export async function outgoing(dir: string, ours: Texts, theirs: Texts, barred: Map<string, string>) {
  const changed = [...ours].filter(([file, text]) => !isIndexFile(dir, file) && theirs.get(file) !== text);
  const held = new Map([...barred, ...(await secretsIn(dir, changed))]);
  const texts = new Map(ours);
  for (const file of held.keys()) setText(texts, file, theirs.get(file) ?? null);
  const isMissing = (file: string): boolean => isNoteFile(dir, file) && !ours.has(file);
  const known = [...indexFilesIn(dir, theirs)].flatMap(([file, text]) => parseBlocks(file, text));
  for (const [file, text] of indexFilesIn(dir, ours)) {
    if (text !== theirs.get(file)) texts.set(file, await publicPart(file, text, held, known, isMissing));
  }
  return { texts, held };
}
