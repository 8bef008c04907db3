import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { buffer, text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { facts } from "../notes/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { BRANCH, dataOf, machines } from "./support.ts";
import { runInTerminal } from "./terminal.ts";

const PASSWORD = `made up $(pass) 'w%sord" \\n`;
const LOGIN = [
  ["Username for", "potter\n"],
  ["Password for", `${PASSWORD}\n`],
];

/** A machine with a note, and a git server on loopback that has another note and wants a login. */
async function served({ publicReads = false } = {}) {
  const { remote, git } = await machines(1, facts(1));
  const box = sandbox({ "memory/glaze.md": "Glaze twice\n" });
  const server = http.createServer(async (request, response) => {
    const input = await buffer(request);
    const isOpen = publicReads && !request.url.includes("receive-pack");
    if (!isOpen && request.headers.authorization !== `Basic ${btoa(`potter:${PASSWORD}`)}`)
      return void response.writeHead(401, { "WWW-Authenticate": 'Basic realm="notes"' }).end();
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const env = {
      ...box.env,
      GIT_PROJECT_ROOT: remote,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "potter",
      PATH_INFO: pathname.replace("/notes", ""),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
    };
    const { stdout } = spawnSync("git", ["http-backend"], { env, input });
    const type = /Content-Type: (.*)\r/.exec(stdout.toString())[1];
    response.writeHead(200, { "Content-Type": type }).end(stdout.subarray(stdout.indexOf("\r\n\r\n") + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/notes`;
  return { box, git, url, args: ["sync", url, "--name", "kiln"] };
}

async function runUnattended(box, args) {
  const child = box.start(args);
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  return { status, stderr };
}

test.each([false, true])(
  "in a terminal it asks once, and keeps no password (public reads: %s)",
  async (publicReads) => {
    const { box, git, args } = await served({ publicReads });
    const { status, output } = await runInTerminal(box, args, LOGIN);
    expect(status, output).toBe(0);
    expect(output.match(/Password for/g)).toHaveLength(1);
    expect(output + dataOf(box)).not.toContain("made up");
    expect(box.read("memory/fact-1.md")).toContain("Fact 1");
    expect(git(["show", `${BRANCH}:glaze.md`])).toBe("Glaze twice\n");
  },
);

test("with a user name in the address it asks for the password, and a credential helper then keeps it", async () => {
  const { box, url } = await served();
  box.write({ "home/.gitconfig": "[credential]\nhelper=store\n" });
  const args = ["sync", url.replace("//", "//potter@"), "--name", "kiln"];
  expect(await runInTerminal(box, args, LOGIN.slice(1))).toMatchObject({ status: 0 });
  expect(await runUnattended(box, ["sync"])).toMatchObject({ status: 0 });
});

test("a wrong password is reported as such", async () => {
  const { box, args } = await served();
  const { status, output } = await runInTerminal(box, args, [LOGIN[0], ["Password for", "wrong\n"]]);
  expect([status, output]).toEqual([2, expect.stringMatching(/password was refused.*access token/s)]);
});

test("without a terminal, in the background or with git's prompts off, it says how to log in", async () => {
  const { box, args } = await served();
  const hint = expect.stringMatching(/needs a user name and password.*terminal.*credential helper/s);
  expect(await runUnattended(box, args)).toEqual({ status: 2, stderr: hint });
  expect(await runInTerminal(box, ["sync", "--background"])).toEqual({ status: 2, output: hint });
  expect(await runInTerminal(box, ["sync"], [], { GIT_TERMINAL_PROMPT: "0" })).toEqual({ status: 2, output: hint });
});

test("a git that is too old is named, with the version that is needed", () => {
  needs("posix");
  const box = sandbox({ "bin/git": '#!/bin/sh\ncase "$*" in *version) echo git version 2.7.4;; *) exit 129;; esac\n' });
  fs.chmodSync(box.path("bin/git"), 0o755);
  const { stderr } = box.run(["sync", box.path("notes.git"), "--name", "kiln"], { env: { PATH: box.path("bin") } });
  expect(stderr).toMatch(/git 2\.7\.4 is too old.*2\.15 or later/s);
});
