// Random sequences of commands and outside edits, on two homes that sync the same two projects.
// Every text holds a word of its own. The word may leave only through a command that named it, and it may reach the
// other project only through `move`.
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession, HOST_NAMES } from "../support/transcripts.ts";

const SEEDS = process.env.NOTHING_LOST_SEEDS?.split(",").map(Number) ?? [1, 2, 3];
const STEPS = 120;
const PROJECTS = ["kiln", "loom"];
/** In the second home, Claude Code would give both projects the same memory folder. */
const FOLDERS = [PROJECTS, ["工作", "私人"]];

const wordsIn = (text) => text.match(/word\d+x/g) ?? [];
const wordsUnder = (dir) => wordsIn(Object.values(snapshot(dir)).join("\n"));
const dirOf = ({ memory }) => memory.workspace().autoMemory.dir;

/** Both projects come from one starter, so they share their first commit. */
async function openProject(box, folder, project) {
  const cwd = box.path(folder);
  const env = { GIT_AUTHOR_DATE: "2026-01-01T00:00:00Z", GIT_COMMITTER_DATE: "2026-01-01T00:00:00Z" };
  box.git(["init", "-q", cwd]);
  box.git(["commit", "-qm", "Starter", "--allow-empty"], { cwd, env });
  box.git(["remote", "add", "origin", `git@example.com:studio/${project}.git`], { cwd });
  return { box, cwd, project, memory: await box.open({ cwd }), transcripts: [] };
}

async function createWorld() {
  const boxes = FOLDERS.map(() => sandbox({}, { git: false }));
  const remote = boxes[0].path("remote.git");
  boxes[0].git(["init", "-q", "--bare", remote]);
  const places = [];
  for (const [home, box] of boxes.entries()) {
    for (const [i, project] of PROJECTS.entries()) places.push(await openProject(box, FOLDERS[home][i], project));
  }
  const world = {
    places,
    /** By word, the projects that may hold it. */
    projectsOf: new Map(),
    /** The words that must be in some memory folder. */
    saved: new Set(),
    /** By word, the home whose archive must hold it. */
    archived: new Map(),
    /** By the id of each change that the user made, the words that it added. */
    commands: new Map(),
  };
  for (const place of places) await ACTIONS.save(world, place);
  for (const { memory } of places) await memory.sync({ remote });
  return world;
}

function newWord({ projectsOf }, { project }) {
  const word = `word${projectsOf.size}x`;
  projectsOf.set(word, new Set([project]));
  return word;
}

function savedWord(world, place) {
  const word = newWord(world, place);
  world.saved.add(word);
  return word;
}

/** Makes an action that needs a note. The action is skipped where there is none. */
const withNote = (action) => async (world, place, choice) => {
  const notes = (await place.memory.notes()).sort((a, b) => a.path.localeCompare(b.path));
  const note = notes[choice % notes.length];
  if (note) await action(world, place, { ...note, words: wordsIn(fs.readFileSync(note.path, "utf8")) });
};

async function recordCommand({ commands }, { memory }, { change }, words = []) {
  expect(await memory.history({ limit: 1 })).toMatchObject([{ id: change }]);
  commands.set(change, words);
}

const ACTIONS = {
  async save(world, place) {
    const word = savedWord(world, place);
    await recordCommand(world, place, await place.memory.remember(`Saved ${word}`), [word]);
  },
  forget: withNote(async (world, place, { path: file, words }) => {
    await recordCommand(world, place, await place.memory.forget(path.basename(file)));
    for (const word of words) world.saved.delete(word);
  }),
  move: withNote(async (world, place, { path: file, words }) => {
    const other = world.places.find(({ box, project }) => box === place.box && project !== place.project);
    await recordCommand(world, place, await place.memory.move(path.basename(file), other.cwd));
    for (const word of words) world.projectsOf.get(word).add(other.project);
  }),
  async undo({ commands, saved }, { memory }) {
    const result = await memory.undo().catch((error) => {
      expect(["conflict", "not-found"], error.message).toContain(error.code);
    });
    if (!result) return;
    expect(commands.has(result.undone.id), `undo took back a change of kind ${result.undone.action}`).toBe(true);
    for (const word of commands.get(result.undone.id)) saved.delete(word);
  },
  async fix({ commands }, { memory }) {
    for (const { change } of await memory.repair()) commands.set(change, []);
  },
  sync: (_, { memory }) => memory.sync(),
  editNoteByHand: withNote((world, place, note) =>
    fs.appendFileSync(note.path, `\nAdded ${savedWord(world, place)}\n`),
  ),
  deleteNoteByHand: withNote((world, _, note) => {
    fs.rmSync(note.path);
    for (const word of note.words) world.saved.delete(word);
  }),
  writeNoteByHand(world, place, choice) {
    const file = path.join(dirOf(place), `by-hand-${choice % 3}.md`);
    if (!fs.existsSync(file)) place.box.write({ [file]: `Written ${savedWord(world, place)}\r\n` });
  },
  editIndexByHand(world, place, choice) {
    const word = savedWord(world, place);
    const lines = [`Prose about ${word}.`, `Check \`[[ -n $CI ]]\` before ${word}.`, `## Heading ${word}`];
    fs.mkdirSync(dirOf(place), { recursive: true });
    fs.appendFileSync(path.join(dirOf(place), "MEMORY.md"), `\n${lines[choice % lines.length]}\n`);
  },
  startSession(world, place, choice) {
    const word = newWord(world, place);
    const host = HOST_NAMES[choice % HOST_NAMES.length];
    place.transcripts.push({ word, ...addSession(place.box, [`Asked ${word}`, "Yes."], { host, cwd: place.cwd }) });
  },
  rewriteTranscript(world, place, choice) {
    const session = place.transcripts[choice % place.transcripts.length];
    if (!session) return;
    session.word = newWord(world, place);
    const { id, host, cwd, at, word } = session;
    addSession(place.box, [{ user: `Asked anew ${word}`, uuid: word, at: Date.now() }], { id, host, cwd, at });
  },
  deleteTranscript(_, place, choice) {
    const session = place.transcripts[choice % place.transcripts.length];
    if (!session || session.host === "opencode") return;
    fs.rmSync(session.path);
    place.transcripts.splice(place.transcripts.indexOf(session), 1);
  },
  async archive({ archived }, { memory, box, transcripts }, choice) {
    await memory.setArchive({ on: true });
    await memory.catchUp();
    for (const { word } of transcripts) archived.set(word, box);
    if (choice % 4 === 0) await memory.setArchive({ on: false });
  },
  deleteCache: (_, { box }) => fs.rmSync(box.path("home/.carryover/cache"), { recursive: true, force: true }),
  async search({ projectsOf }, { memory, project }) {
    const foreign = [...projectsOf].flatMap(([word, projects]) => (projects.has(project) ? [] : word));
    const found = wordsIn(JSON.stringify(await memory.search(foreign.join(" "), { limit: 100 })));
    expect(found.filter((word) => foreign.includes(word))).toEqual([]);
  },
};

function expectNothingLostOrLeaked({ places, projectsOf, saved, archived }) {
  const held = new Set();
  for (const place of places) {
    const words = wordsUnder(dirOf(place));
    const leaked = words.filter((word) => !projectsOf.get(word).has(place.project));
    expect(leaked, `leaked into ${place.project}`).toEqual([]);
    for (const word of words) held.add(word);
    const inArchive = wordsUnder(place.box.path("home/.carryover/archive"));
    const lost = [...archived].flatMap(([word, box]) => (box === place.box && !inArchive.includes(word) ? word : []));
    expect(lost, "lost from the archive").toEqual([]);
  }
  const lost = [...saved].filter((word) => !held.has(word));
  expect(lost, "lost from the memory folders").toEqual([]);
}

test.each(SEEDS)(
  "text leaves only through a command that named it, and stays in its project (seed %i)",
  async (seed) => {
    const world = await createWorld();
    const actions = fc.constantFrom(...Object.keys(ACTIONS), "save", "sync", "sync", "undo");
    const steps = fc.sample(fc.noBias(fc.tuple(actions, fc.nat(3), fc.nat(999))), { seed, numRuns: STEPS });
    const finalSyncs = [0, 1, 2, 3, 0, 1, 2, 3].map((place) => ["sync", place, 0]);
    for (const [i, [action, place, choice]] of [...steps, ...finalSyncs].entries()) {
      try {
        await ACTIONS[action](world, world.places[place], choice);
        expectNothingLostOrLeaked(world);
      } catch (cause) {
        throw new Error(`Step ${i}, ${action} in place ${place}: ${cause.message}`, { cause });
      }
    }
    const [first, second] = [world.places.slice(0, 2), world.places.slice(2)];
    expect(second.map((place) => snapshot(dirOf(place)))).toEqual(first.map((place) => snapshot(dirOf(place))));
  },
);
