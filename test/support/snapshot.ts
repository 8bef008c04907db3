import fs from "node:fs";
import path from "node:path";

/** Every file under `dir`, hidden ones too, as bytes in a string. With `folders`, each folder or link too, as null. */
export function snapshot(dir, { folders = false } = {}) {
  const names = fs.existsSync(dir) ? fs.readdirSync(dir, { recursive: true }).sort() : [];
  const entries = names.map((name) => {
    const file = path.join(dir, name);
    return [name.replaceAll(path.sep, "/"), fs.lstatSync(file).isFile() ? fs.readFileSync(file, "latin1") : null];
  });
  return Object.fromEntries(entries.filter(([, bytes]) => folders || bytes !== null));
}
