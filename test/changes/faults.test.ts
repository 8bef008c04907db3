import { once } from "node:events";
import { expect, test } from "vitest";
import { expectSound } from "../notes/support.ts";
import { wasKilled } from "../support/kill.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

// Loaded into the command line: the Nth call that changes a file in the scratch home meets a fault.
const FAULT = `
const fs = require("node:fs");
let left = Number(process.env.FAULT_AT);
for (const name of process.env.FAULT_IN.split(",")) {
  const real = fs[name];
  fs[name] = (file, data, ...rest) => {
    const isOurs = typeof file === "number" ? file > 2 : String(file).startsWith(process.env.HOME);
    if (!isOurs || left-- !== 0) return real(file, data, ...rest);
    if (name === "writeFileSync") real(file, data.slice(0, 10));
    if (process.env.FAULT === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  };
}`;

function withFault(fault, calls) {
  const box = sandbox({ "fault.cjs": FAULT });
  for (const text of ["One", "Two", "Three"]) box.json(["remember", text]);
  const env = (at) => ({
    NODE_OPTIONS: `--require ${JSON.stringify(box.path("fault.cjs"))}`,
    FAULT: fault,
    FAULT_IN: calls,
    FAULT_AT: at,
  });
  return { box, run: (args, at) => box.run(args, { env: env(String(at)) }) };
}

test("a full disk at any step changes nothing, and leaves nothing behind", () => {
  const { box, run } = withFault("full", "writeFileSync,fdatasyncSync,renameSync");
  const before = snapshot(box.home);
  let at = 0;
  for (; ; at++) {
    const result = run(["remember", "Use the blue queue"], at);
    if (result.status === 0) break;
    expect(result.status).toBe(2);
    expect(result.stderr).toMatch(/^carryover: Cannot write .+: no space left on device\.\n.*\n$/);
    expect(snapshot(box.home)).toEqual(before);
  }
  expect(at).toBeGreaterThan(6);
});

test("after a kill at any step, the next save finds the change whole or not at all", () => {
  const { box, run } = withFault("kill", "writeFileSync,linkSync,renameSync,unlinkSync");
  const outcomes = new Set();
  for (let at = 0; wasKilled(run(["remember", `Killed at ${at}`], at)); at++) {
    box.json(["remember", `Saved after ${at}`]);
    expectSound(box.memoryDir);
    const stands = box.exists(`memory/killed-at-${at}.md`);
    const actors = box.json(["history"]).map(({ actor }) => actor);
    expect(actors).toEqual(box.json(["notes"]).map(() => "cli"));
    outcomes.add(stands);
  }
  expect([...outcomes]).toEqual([false, true]);
});

test("sixteen processes that save at once each leave a note and one index line", async () => {
  const box = sandbox();
  const shards = Array.from({ length: 16 }, (_, i) => `Shard ${i + 1} is live`);
  const exits = await Promise.all(shards.map((text) => once(box.start(["remember", text]), "exit")));
  expect(exits.map(([code]) => code)).toEqual(shards.map(() => 0));
  const hooks = box
    .read("memory/MEMORY.md")
    .trim()
    .split("\n")
    .map((line) => line.split(" — ")[1]);
  expect(hooks.sort()).toEqual(shards.toSorted());
  expectSound(box.memoryDir);
});
