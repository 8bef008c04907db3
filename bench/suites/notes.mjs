// Saving a note: as a whole process, and in-process against the reference MCP memory server.
import { openMemory } from "../../dist/index.js";
import { carryover, report, timeAgainstNode, timeSideBySide } from "../measure.mjs";
import { connect, createSample, memoryServer, toEntity } from "../sample.mjs";

const fact = (n) => `Service ${n} keeps its invoices in queue ${n % 97}, and is deployed after the ledger tests pass.`;

/** Each note is saved through carryover, so that the index has all of its pages and the history its full length. */
async function withNotes(count, measure) {
  const sample = createSample({ notes: 0 });
  const memory = await openMemory(sample);
  try {
    for (let n = 0; n < count; n++) await memory.remember(fact(n));
    await measure(sample, memory);
  } finally {
    await memory.close();
    sample.remove();
  }
}

async function timeCommands({ cwd, env }, count, atMost) {
  const place = { cwd, env };
  const jobs = {
    remember: (run) => ["remember", `Fact number ${run} from the command line`],
    notes: () => ["notes", "--json"],
    history: () => ["history"],
    undo: () => ["undo"],
    forget: (run) => ["forget", `fact-number-${run}-from-the-command-line`],
  };
  for (const [name, args] of Object.entries(jobs)) {
    const { ratio, ms } = await timeAgainstNode(
      place,
      (run) => carryover(args(run), place),
      name === "remember" ? 21 : 5,
    );
    report(`${name}, ${count} notes, against node -e 0`, ratio, {
      ms,
      atMost: name === "remember" ? atMost : undefined,
    });
  }
}

async function timeSave(sample, memory, count) {
  const note = (n) => ({ name: `service-${n}`, type: "project", body: fact(n) });
  const notes = Array.from({ length: count }, (_, n) => note(n));
  const peer = await connect(memoryServer(sample, notes));
  const { ours, theirs } = await timeSideBySide(
    {
      ours: (run) => memory.remember(fact(count + run)),
      theirs: (run) => peer.call("create_entities", { entities: [toEntity(note(count + run))] }),
    },
    61,
  ).finally(peer.close);
  report("a save in-process, 10,000 notes: times as fast as server-memory", theirs / ours, {
    ms: ours,
    note: `create_entities takes ${theirs.toFixed(1)} ms`,
    atLeast: 2,
  });
}

await withNotes(200, (sample) => timeCommands(sample, 200, 3.5));
await withNotes(10_000, async (sample, memory) => {
  await timeSave(sample, memory, 10_000);
  await timeCommands(sample, "10,000");
});
