import { expect, test } from "vitest";
import { Cache } from "../../src/search/cache.ts";
import { readPostings } from "../../src/search/postings.ts";
import type { Doc, TextIndex } from "../../src/search/text-index.ts";

const EMPTY = { scope: "", version: "", length: 0, passages: 0, first: 0, last: 0 };
const turns = Array.from({ length: 600 }, (_, n) => ({
  uuid: `id-${n}`,
  role: n % 3 === 0 ? ("user" as const) : ("assistant" as const),
  text: `marker${n} ${n % 100 === 0 ? 'zebra "Ü\\"\n' : ""}${"🙂 filler ".repeat(50)}`,
}));

/** Stores `turns` in steps of `step`, so that blocks and runs are continued. */
function store(index: TextIndex, key: string, step: number): Doc {
  let doc = index.write(() => index.save({ ...EMPTY, key }, {}, [{ role: "heading", text: "Title" }]));
  for (let i = 0; i < turns.length; i += step) doc = index.write(() => index.save(doc, {}, turns.slice(i, i + step)));
  return doc;
}

async function withIndex(work: (index: TextIndex) => void): Promise<void> {
  const cache = new Cache<TextIndex>(undefined, "sessions");
  await cache.use(work).finally(() => cache.close());
}

test.each([7, 600])("passages saved %i at a time are read back across blocks", (step) =>
  withIndex((index) => {
    const doc = store(index, "a", step);
    const starts = index.passageStarts(doc).slice(1);
    expect(index.passages(doc)).toEqual(turns);
    expect(starts.map((start) => index.passageAt(doc, start))).toEqual(turns);
    expect(index.passages(doc, { prominent: true, limit: 2 })).toEqual([turns[0], turns[3]]);
    expect(index.lastReply(doc)).toEqual(turns[599]);
    expect(index.findLiteral([doc], '"ü\\"\n').get(doc.id)).toEqual(starts.filter((_, n) => n % 100 === 0));
    const end = starts.findIndex((start) => start >= (starts[100] as number) + 20_000);
    expect(index.passagesAround(doc, "id-100")).toEqual(turns.slice(96, end + 1));
    expect(index.passagesAround(doc, "id-")).toEqual([]);
    const cut = index.passages(doc, { maxChars: 600 * 11 });
    expect([cut[0], cut[301]?.text, cut[599]]).toEqual([turns[0], "marker301 🙂…", turns[599]]);
  }),
);

test("postings keep their positions when they are continued, and when another document is removed", () =>
  withIndex((index) => {
    const [first, second, third] = [store(index, "a", 600), store(index, "b", 7), store(index, "c", 600)];
    const starts = index.passageStarts(second).slice(1);
    const expected = starts.flatMap((start, n) => (n % 100 === 0 ? 2 * (start + 1) + Number(n % 3 === 0) : []));
    index.write(() => index.remove([first]));
    const found = readPostings(index.db, ["zebra"], { has: () => true });
    expect([...found].map(([id, occurrences]) => [id, [...occurrences]])).toEqual([
      [second.id, expected],
      [third.id, expected],
    ]);
  }));
