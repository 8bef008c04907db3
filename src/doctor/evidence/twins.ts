// Notes that say the same as one another.
import type { NoteDocument } from "../document.ts";
import { type Subject, shared } from "../subject.ts";
import { agree, areOpposed, type Gist, gistOf, likeness, without } from "./gist.ts";
import { lookalikesIn } from "./lookalikes.ts";
import { sentencesOf } from "./sentences.ts";

interface Profile {
  note: NoteDocument;
  /** Of its text, of its first paragraph and of its description. */
  whole: Gist;
  point: Gist;
  summary: Gist;
}

const ALIKE = 0.7;
const NEARLY_SAME = 0.85;
const MAX_TEXT = 8000;

function profileOf(subject: Subject, note: NoteDocument): Profile {
  const text = note.lines.map((line) => line.text).join("\n") || note.note.description;
  const first = sentencesOf(note)[0]?.passage ?? text;
  const whole = gistOf(subject, text.slice(0, MAX_TEXT));
  const point = first === text ? whole : gistOf(subject, first.slice(0, MAX_TEXT));
  return {
    note,
    whole,
    point,
    summary: first === note.note.description ? point : gistOf(subject, note.note.description),
  };
}

function areTwins(a: Profile, b: Profile): boolean {
  const [whole, point] = [likeness(a.whole, b.whole), likeness(a.point, b.point)];
  if (whole === 1) return !areOpposed(a.point, b.point);
  const isAlike = (x: Gist, y: Gist): boolean => Math.min(x.terms.size, y.terms.size) >= 3 && agree(x, y);
  if (whole >= ALIKE || (point >= ALIKE && whole >= ALIKE / 2))
    return isAlike(a.point, b.point) && agree(a.whole, b.whole);
  const numbers = (x: Gist, y: Gist): boolean => without(x.exact, y.terms).some((term) => /\d/.test(term));
  const differ = areOpposed(a.point, b.point) || (numbers(a.point, b.point) && numbers(b.point, a.point));
  if (point >= NEARLY_SAME) return isAlike(a.point, b.point);
  return (
    !differ && whole >= ALIKE / 2 && likeness(a.summary, b.summary) >= NEARLY_SAME && isAlike(a.summary, b.summary)
  );
}

/** Groups of two or more. The first of each has the most to say, and is the one to keep. */
export const twinsOf = shared((subject: Subject): NoteDocument[][] => {
  const profiles = subject.notes.length > 1 ? subject.notes.map((note) => profileOf(subject, note)) : [];
  profiles.sort((a, b) => b.whole.terms.size - a.whole.terms.size);
  const lookalikes = lookalikesIn(profiles, ({ whole }) => whole);
  const groups = new Map<Profile, NoteDocument[]>();
  for (const profile of profiles) {
    // Only the first of a group is compared, so that likeness cannot creep along a chain.
    const first = lookalikes(profile.whole, profile).find((other) => groups.has(other) && areTwins(other, profile));
    if (first) groups.get(first)?.push(profile.note);
    else groups.set(profile, [profile.note]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
});
