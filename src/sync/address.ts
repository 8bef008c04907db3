// The addresses of git repositories: which are accepted, how they are shown, and when two mean the same.
import querystring from "node:querystring";
import { CarryoverError } from "../system/errors.ts";
import { realPath, resolveFrom } from "../system/paths.ts";

const SCHEME = /^([a-z][a-z\d+.-]*):\/\//i;
const TRANSPORTS = ["https", "http", "ssh", "git+ssh", "git", "file"];
/** As in `git@example.com:notes.git`. One letter before the colon is a drive. */
const SCP = /^(?![a-z]:[\\/])[^/\\]+:/i;

const isPath = (address: string): boolean => !SCHEME.test(address) && !SCP.test(address);

/** The folder that an address names, if it is on this machine. */
export const folderOf = (address: string): string | undefined =>
  isPath(address) ? address : /^file:\/\/[^/]*(.*)/i.exec(address)?.[1];

/** Without what may be a password or a token. */
export function shown(address: string): string {
  if (isPath(address)) return address;
  if (!SCHEME.test(address)) return address.replace(/^([^:@]*):[^/]*@/, "$1@");
  return address.replace(/^(ssh:\/\/[^:@/]*@)|^([^:]*:\/\/).*@/s, "$1$2").replace(/\?.*/s, "");
}

/** What git said, without the credentials of `address`. */
export function withoutCredentials(text: string, address: string): string {
  const password = /^(?:\w[\w+]*:\/\/|(?!.*:\/\/))[^:/]*:(.{4,})@/.exec(address)?.[1];
  const plain = text.replace(/(?<![a-z])[a-z]+:\/\/[^\s']+/gi, shown);
  if (!password) return plain;
  // An old git takes what follows an `@` in the password for part of the host's name.
  return plain.replaceAll(password, "").replaceAll(`${password.slice(password.indexOf("@") + 1)}@`, "");
}

/** `given` as git should get it from any folder. Refuses what git would take for an option or a program to run. */
export function checkedRemote(given: string, cwd: string, home: string): string {
  const scheme = SCHEME.exec(given)?.[1] ?? "file";
  const isOption = /^-|^[^/]*@-|:\/\/([^/]*@)?-/.test(given);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: no address holds these
  if (!given.trim() || isOption || /^[^/[]*::|[\0-\x1f]/.test(given) || !TRANSPORTS.includes(scheme)) {
    throw new CarryoverError("bad-input", "That is not the address of a git repository that carryover will use.", {
      hint: "Give a path, user@host:path, or a URL that starts with https, http, ssh, git or file.",
    });
  }
  return isPath(given) ? resolveFrom(cwd, given, home) : given;
}

/** The same text for each spelling of a repository's address. A relative path starts from `dir`. */
export function canonical(address: string, dir: string): string {
  const folder = folderOf(address);
  const bare = (text: string): string =>
    text.replace(/(?<![\\/])[\\/]+$/, "").replace(/(?:(?<![\\/])[\\/]+)?\.git$/i, "");
  if (folder !== undefined) return bare(realPath(resolveFrom(dir, folder, dir)));
  const rest = shown(address)
    .replace(SCHEME, "")
    .replace(/^[^/]*@/, "");
  const portless = SCHEME.test(address) ? rest.replace(/^([^/]*):\d*(?=\/)/, "$1") : rest;
  const hostAndPath = querystring.unescape(portless.replace(/^(\[.*?\]|[^/:]*?)\.?[:/]/, "$1/"));
  // Some hosts have another name, or other paths, for SSH than for HTTPS.
  return bare(hostAndPath.toLowerCase().replace(/\/+/g, "/"))
    .replace(/^(www|ssh|altssh)\./, "")
    .replace(/^([^/]+)\/(v3|scm|~)(?=\/)|\/_git(?=\/)/g, "$1");
}
