// A command that the user typed is stored among the agent's actions, but is shown as the user's.
import fs from "node:fs";
import { expect, test } from "vitest";
import { TurnMerger } from "../../src/transcripts/archive/merge-turns.ts";
import { dropCache } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

test("typed commands are shown under the user's name, also when only the archive has the session", () => {
  const box = sandbox();
  const review = "<command-name>/review</command-name><command-args>158</command-args>";
  const session = addSession(box, [
    { user: "It cracked" },
    { assistant: "Cool it." },
    { user: "<bash-input>ls kiln</bash-input>" },
    { user: review },
    { assistant: "Fine." },
  ]);
  const shown = "You:\nIt cracked\n\nAgent:\nCool it.\n\nYou:\n  $ ls kiln\n  /review 158\n\nAgent:\nFine.";
  expect(box.run(["sessions", session.id]).stdout).toContain(shown);
  expect(box.json(["sessions", session.id]).turns).toMatchObject([
    { role: "user" },
    { role: "assistant", text: "Cool it.", actions: ["$ ls kiln", "/review 158"], typed: [0, 1] },
    { role: "assistant", text: "Fine." },
  ]);
  box.json(["archive", "on"]);
  fs.rmSync(session.path);
  dropCache(box);
  expect(box.run(["sessions", session.id]).stdout).toContain(shown);
});

test("the archive tells the user's command from the same one of the agent's when a turn grows", () => {
  const turn = { uuid: "a", role: "assistant" as const, text: "Testing.", at: "", actions: ["$ npm test"] };
  const grown = { ...turn, actions: ["$ npm test", "$ npm test", "$ ls"], typed: [1] };
  const merger = new TurnMerger([turn]);
  merger.add(grown);
  expect(merger.result().turns).toEqual([grown]);
});
