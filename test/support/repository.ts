import fs from "node:fs";
import path from "node:path";
import { createScratch } from "../../scripts/scratch.mjs";

/** What `git init` writes on this file's disk. A folder has no content. */
let template: { name: string; content?: Buffer }[] | undefined;

function readTemplate() {
  const scratch = createScratch();
  try {
    scratch.git(["init", "-q"]);
    const names = fs.readdirSync(scratch.cwd, { recursive: true }).sort();
    return names.map((name) => {
      const file = path.join(scratch.cwd, name);
      return { name, content: fs.statSync(file).isFile() ? fs.readFileSync(file) : undefined };
    });
  } finally {
    scratch.remove();
  }
}

/** Makes an empty folder a repository. Nearly every test needs one, and a copy is far quicker than starting git. */
export function copyEmptyRepository(dir: string) {
  template ??= readTemplate();
  for (const { name, content } of template) {
    if (content) fs.writeFileSync(path.join(dir, name), content);
    else fs.mkdirSync(path.join(dir, name));
  }
}
