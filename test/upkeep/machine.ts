import fs from "node:fs";
import path from "node:path";
import { slug } from "../../scripts/scratch.mjs";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

/** A sandbox that can set up several projects, and list everything that remains of them. */
export function machine(files = {}) {
  const box = sandbox(files);
  const filesIn = (dir) =>
    fs.existsSync(box.path(dir))
      ? fs
          .readdirSync(box.path(dir), { recursive: true })
          .map((name) => path.join(box.path(dir), String(name)))
          .filter((file) => fs.lstatSync(file).isFile())
      : [];
  return {
    ...box,
    folderOf: (dir) => path.join(box.home, ".claude/projects", slug(box.path(dir))),
    repository(dir) {
      box.write({ [`${dir}/README`]: "" });
      box.initRepository(dir);
    },
    /** A session in which the user says `text`, last written `days` ago. */
    session(dir, text, { days = 0, ...options } = {}) {
      const at = new Date(Date.now() - days * 86_400_000);
      const session = addSession(box, [text, "Noted."], { cwd: box.path(dir), at, ...options });
      fs.utimesSync(session.path, at, at);
      return session;
    },
    age(file, days) {
      const at = new Date(Date.now() - days * 86_400_000);
      fs.utimesSync(box.path(file), at, at);
    },
    snapshot: (dir) => Object.fromEntries(filesIn(dir).map((file) => [file, fs.readFileSync(file, "latin1")])),
    holding: (word, dir = "home") => filesIn(dir).filter((file) => fs.readFileSync(file).includes(word)),
    found: (word, cwd = "repo") =>
      box
        .json(["search", word, "--all-projects"], { cwd })
        .map(({ kind }) => kind)
        .sort(),
  };
}
