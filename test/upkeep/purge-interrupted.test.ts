import fs from "node:fs";
import { expect, test } from "vitest";
import { runAndKill } from "../support/kill.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

test("a purge that is killed after any write is finished by a second run", { timeout: 300_000 }, () => {
  const box = sandbox();
  addSession(box, ["Order more marzipan", "Done."]);
  box.json(["remember", "The marzipan is chilled"]);
  box.json(["archive", "on"]);
  expect(box.json(["search", "marzipan"])).toHaveLength(2);
  fs.cpSync(box.home, box.path("saved"), { recursive: true, preserveTimestamps: true });

  for (let step = 0, killed = true; killed; step++) {
    fs.rmSync(box.home, { recursive: true });
    fs.cpSync(box.path("saved"), box.home, { recursive: true, preserveTimestamps: true });
    killed = runAndKill(box, ["purge", "--yes"], step).status === null;
    box.json(["purge", "--yes"]);
    const files = fs
      .readdirSync(box.home, { recursive: true })
      .filter((name) => fs.statSync(`${box.home}/${name}`).isFile());
    const left = files.filter((name) => /\.gz$/.test(name) || box.read(`home/${name}`).includes("marzipan"));
    expect(left, `killed after write ${step}`).toEqual([]);
  }
});
