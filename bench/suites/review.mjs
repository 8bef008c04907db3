// `review` with 10,000 notes and 3,000 sessions: without cached facts, with them, and after a change.
import fs from "node:fs";
import { openMemory } from "../../dist/index.js";
import { carryover, report, timeSideBySide } from "../measure.mjs";
import { createSample } from "../sample.mjs";

const sample = createSample({ notes: 10_000, sessions: 3000 });
const memory = await openMemory(sample);
const review = () => carryover(["review"], sample);

async function time(label, job, { runs = 5, ...target } = {}) {
  report(label, (await timeSideBySide({ job }, runs)).job, { unit: "ms", ...target });
}

function reviewUncached() {
  fs.rmSync(sample.path("home/.carryover/cache/facts"), { recursive: true, force: true });
  review();
}

function reviewAfterEdit(run) {
  fs.appendFileSync(sample.path(`memory/${sample.notes[run].name}.md`), "It was checked again.\n");
  review();
}

/** An agent adds a turn to a session every few seconds, and the user adds one every few minutes. */
function reviewAfterTurn(role, run) {
  const { id, path: file } = sample.sessions[0];
  const message = { role, content: [{ type: "text", text: `Now look at ticket ${run}.` }] };
  const turn = { type: role, uuid: `${role}-${run}`, timestamp: new Date(), sessionId: id, cwd: sample.cwd, message };
  fs.appendFileSync(file, `${JSON.stringify(turn)}\n`);
  review();
}

try {
  await time("review, with no cached facts", reviewUncached, { runs: 1 });
  await time("review", review, { atMost: 1000 });
  await time("review, after an edit to one note", reviewAfterEdit);
  await time("review, after an agent's turn", (run) => reviewAfterTurn("assistant", run));
  await time("review, after a user's turn", (run) => reviewAfterTurn("user", run));
  await time("library: the first 20 items", () => memory.review({ limit: 20 }));
  await time("library: review", () => memory.review(), { atMost: 1000 });
  await time("library: doctor", () => memory.doctor());
  const queue = await memory.review();
  await time("library: decide", (run) => memory.decide([{ id: queue.at(-1 - run).id, action: "reject" }]));
} finally {
  await memory.close();
  sample.remove();
}
