// Searches the lines of instruction files. The files are few and small, so they are read each time and never cached.
import { loadInstructions } from "../instructions/instructions.ts";
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import type { LoadedFile } from "../instructions/types.ts";
import { lineFinder, withLineFeeds } from "../markdown/lines.ts";
import { parseLoadedText } from "../markdown/loaded-text.ts";
import { readText, statIfExists } from "../system/files.ts";
import { parseSince } from "../text/dates.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findHits } from "./find-hits.ts";
import { matchLines, withIndexOf } from "./lines.ts";
import type { Query } from "./query.ts";
import { specificity } from "./specificity.ts";
import type { Searched } from "./spelling.ts";
import type { InstructionHit, SearchOptions } from "./types.ts";

/** Only this many lines are ranked: those with the most of the words. */
const MAX_CANDIDATES = 200;
/** Among notes and sessions, only a few lines are shown, and each has at least this share of the words. */
const MIXED = { limit: 3, minShare: 0.5, folders: 100 };

async function listFiles(workspace: Workspace, options: SearchOptions): Promise<LoadedFile[]> {
  const instructions = await loadInstructions(workspace);
  // Walking a large repository takes far longer than the rest of a search.
  await instructions.findNestedFiles(options.in ? "project" : MIXED.folders);
  const since = options.since === undefined ? undefined : parseSince(options.since);
  const files = new Map([...instructions.waiting(), ...instructions.files()].map((file) => [file.realPath, file]));
  return [...files.values()].filter(({ path, untrusted, notUtf8 }) => {
    if (!untrusted && !notUtf8) return since === undefined || (statIfExists(path)?.mtimeMs ?? 0) >= since;
    const cause = untrusted ? "the project is not trusted" : "it is not UTF-8 text";
    if (options.in) options.onProblem?.(`${path} was left out, because ${cause}.`);
    return false;
  });
}

/** Replaces parts of a text, in ascending order, and keeps their line ends so that no line changes its number. */
function replaceRanges(text: string, ranges: [number, number][], replacement: string): string {
  const pieces = ranges.map(
    ([start, end], i) =>
      text.slice(ranges[i - 1]?.[1] ?? 0, start) + replacement + text.slice(start, end).replace(/[^\n]+/g, ""),
  );
  return pieces.join("") + text.slice(ranges.at(-1)?.[1] ?? 0);
}

/** Returns what an agent gets of a file, so no front matter and no comments, with secrets masked. */
async function readSearchableText(file: string): Promise<string> {
  const { findSecrets, MASK } = await import("../secrets/index.ts");
  const raw = withLineFeeds(readText(file, MAX_FILE_BYTES) ?? "");
  const { body, comments } = await parseLoadedText(raw);
  const offset = raw.length - body.length;
  const unsent = comments.map(({ start, end }): [number, number] => [offset + start, offset + end]);
  const text = replaceRanges(raw, [[0, offset], ...unsent], "");
  const secrets = (await findSecrets(text)).map(({ range }) => range);
  return replaceRanges(text, secrets, MASK);
}

export async function searchInstructions(workspace: Workspace, query: Query, limit: number, options: SearchOptions) {
  const files = await listFiles(workspace, options);
  const terms = query.terms.map((each) => ({ ...each, weight: each.weight * specificity(each.term) }));
  const exact = [query.literal ?? [], query.phrases].flat().map((text) => text.toLowerCase());
  const isCandidate = ({ share, text }: { share: number; text: string }): boolean =>
    (options.in ? share > 0 : share >= MIXED.minShare) || exact.some((one) => text.toLowerCase().includes(one));

  // Masking is slow to load, so it waits until a file is known to match.
  const unmasked = matchLines(new Map(files.map(({ path, content }) => [path, content])), terms);
  const texts = new Map<string, string>();
  for (const path of new Set(unmasked.filter(isCandidate).map(({ path }) => path)))
    texts.set(path, await readSearchableText(path));
  const lines = matchLines(texts, terms).filter(isCandidate).slice(0, Math.max(limit, MAX_CANDIDATES));

  const rankLines = () =>
    withIndexOf(lines, (index, docs) => {
      const { hits, excerpt } = findHits(index, docs, { ...query, period: undefined, onlyPeriod: false }, limit);
      return hits.slice(0, options.in ? limit : MIXED.limit).map(({ doc, score, phrases }): InstructionHit => {
        const { path, at, text } = lines[Number(doc.key)] as (typeof lines)[number];
        const { scope, when } = files.find((file) => file.path === path) as LoadedFile;
        const [line, shown] = [lineFinder(texts.get(path) ?? "")(at), excerpt(text)];
        const place = { path, line, scope, when };
        return {
          kind: "instruction",
          ...place,
          score,
          ...(phrases && { phrases }),
          excerpt: shown.text,
          matches: shown.matches,
        };
      });
    });
  const present = new Set(unmasked.flatMap(({ found }) => found));
  const inspect: Searched["inspect"] = async (work) =>
    withIndexOf(await Promise.all(files.map(async ({ path }) => ({ text: await readSearchableText(path) }))), work);
  return {
    hits: lines.length > 0 ? await rankLines() : [],
    absent: terms.flatMap((each) => (present.has(each) ? [] : each.term)),
    // Indexing every file is too slow for each search that has an unknown word.
    ...(options.in && { inspect }),
  };
}
