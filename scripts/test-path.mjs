// `install` runs `claude --version` and `codex --version`, and must not find the developer's own clients in a test.
import fs from "node:fs";
import path from "node:path";

const CLIENTS = ["claude", "codex"];
const COPIES = path.join(import.meta.dirname, "../node_modules/.cache/path");

/** Returns `dir`, or a folder of links to its other programs if it has a client. */
function withoutClients(dir) {
  // Windows needs a privilege to create links, so there the whole folder is left out.
  if (process.platform === "win32")
    return CLIENTS.some((name) => ["exe", "cmd"].some((end) => fs.existsSync(`${dir}/${name}.${end}`))) ? [] : dir;
  if (!CLIENTS.some((name) => fs.existsSync(path.join(dir, name)))) return dir;
  const copy = path.join(COPIES, dir.replace(/\W/g, "-"));
  fs.mkdirSync(copy, { recursive: true });
  for (const name of fs.readdirSync(dir).filter((one) => !CLIENTS.includes(one))) {
    try {
      fs.symlinkSync(path.resolve(dir, name), path.join(copy, name));
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
  }
  return copy;
}

const { PATH = "", PINNED_CLIENTS_PATH } = process.env;
const folders = PATH.split(path.delimiter).flatMap(withoutClients);

/** The PATH of a scratch machine. In the tests of real clients, it has those two at their pinned versions. */
export const TEST_PATH = [...(PINNED_CLIENTS_PATH ? [PINNED_CLIENTS_PATH] : []), ...folders].join(path.delimiter);
