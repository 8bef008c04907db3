import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { TOKEN } from "../doctor/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText, serve } from "./support.ts";

const FILES = { "memory/glaze.md": noteText("Glazes", "Fire at cone six."), "private/diary.md": "marzipan\n" };

/** Unlike `fetch`, this sends any `Host` and any path as they are given. */
async function send(address, { body, ...options } = {}) {
  const request = http.request(address, { method: body ? "POST" : "GET", agent: false, ...options });
  const [response] = await once(request.end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function start(files = FILES, options = {}) {
  const box = sandbox(files);
  const ui = await serve(box, options);
  const { origin, search, port } = new URL(ui.address);
  const post = (call, more = {}) => send(`${origin}/call${search}`, { body: JSON.stringify(call), ...more });
  const call = async (method, args = [], project = undefined) =>
    JSON.parse((await post({ method, args, project })).body);
  return { box, ui, origin, search, port, post, call };
}

test("it prints one address with a new token, and serves a page that needs no network", async () => {
  const { box, ui, origin, search } = await start();
  expect(ui.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{48}$/);
  expect(new URL((await serve(box)).address).search).not.toBe(search);

  const { status, headers, body } = await send(ui.address);
  expect(status).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|http|data:/);
  expect(headers).toMatchObject({ "referrer-policy": "no-referrer", "cache-control": "no-store" });
  expect(headers["set-cookie"]).toBeUndefined();
  const assets = [...body.matchAll(/(?:src|href)="(.*?)"/g)].map(([, address]) => address);
  expect(await Promise.all(assets.map(async (asset) => (await send(origin + asset)).status))).toEqual([200, 200, 200]);
});

test("it stops on Ctrl-C", async () => {
  needs("posix");
  const { ui } = await start();
  await send(ui.address);
  expect(await ui.stop()).toBe(0);
});

test("nothing is served or changed without the token, under another host's name, or for another origin", async () => {
  const { box, ui, origin, search, port, post } = await start();
  const forget = { method: "forget", args: ["glaze"] };
  for (const query of [
    "",
    "?token=",
    "?ticket=",
    `?token=${"0".repeat(48)}`,
    `${search}0`,
    `?token=${"é".repeat(48)}`,
  ]) {
    for (const page of ["/", "/page.js"]) expect((await send(origin + page + query)).status).toBe(401);
    expect((await send(`${origin}/call${query}`, { body: JSON.stringify(forget) })).status).toBe(401);
  }
  for (const headers of [
    { host: `rebound.example:${port}` },
    { host: "127.0.0.1" },
    { origin: "null" },
    { origin: `http://127.0.0.1:${Number(port) + 1}` },
    { origin: `${origin}.example` },
  ]) {
    expect((await send(ui.address, { headers })).status).toBe(403);
    expect((await post(forget, { headers })).status).toBe(403);
  }
  expect(box.exists("memory/glaze.md")).toBe(true);
  expect((await post(forget, { headers: { origin } })).status).toBe(200);
  expect(box.json(["history"])[0]).toMatchObject({ action: "forget", actor: "ui" });
});

test("only the listed methods can be called, and only in listed projects", async () => {
  const { box, call } = await start({ ...FILES, "private/CLAUDE.md": "marzipan\n", "shop/CLAUDE.md": "Sell pots.\n" });
  for (const method of ["workspace", "erase", "setTrust", "close", "constructor", "__proto__"]) {
    expect((await call(method)).error.code).toBe("forbidden");
  }
  for (const project of [box.path("private"), "../private", box.path("shop"), null, 7]) {
    expect((await call("context", [], project)).error.code).toBe("forbidden");
    expect((await call("doctor", [], project)).error.code).toBe("forbidden");
    expect((await call("move", ["glaze", project])).error.code).toBe("forbidden");
  }
  addSession(box, ["Hello."], { cwd: box.path("shop") });
  expect((await call("context", [], box.path("shop"))).value.files[0].content).toContain("Sell pots.");
});

test("no request reaches a file that is neither memory nor instructions", async () => {
  const { box, ui, search, call } = await start();
  const diary = box.path("private/diary.md");
  box.link("memory/linked.md", diary);
  for (const name of [diary, path.relative(box.memoryDir, diary), "linked"]) {
    for (const [method, ...args] of [
      ["note", name],
      ["openText", name],
      ["saveText", name, "nougat\n", "marzipan\n"],
      ["createText", name, "nougat\n"],
      ["forget", name],
      ["promote", name, { to: "project" }],
      ["history", { name }],
    ]) {
      expect((await call(method, args)).error?.code, `${method} ${name}`).toBe("forbidden");
    }
  }
  const rule = { to: "rule", paths: ["src/**"], name: "../../../private/diary" };
  expect((await call("openText", [rule])).error.code).toBe("bad-input");
  expect(JSON.stringify((await call("context", [{ touch: diary }])).value)).not.toContain("marzipan");
  for (const page of ["/worker.js", "/../cli.js", "/%2e%2e/cli.js", diary]) {
    expect((await send(ui.address, { path: page + search })).status).toBe(404);
  }
  expect(box.read("private/diary.md")).toBe("marzipan\n");
});

test("a malformed request gets a reason, and the server keeps running", async () => {
  const { origin, search, post, call } = await start();
  for (const body of ["{", "null", "[]", '{"method":"notes"}']) {
    expect(JSON.parse((await send(`${origin}/call${search}`, { body })).body).error.code).toBe("bad-input");
  }
  const huge = await post({ method: "notes", args: [] }, { headers: { "content-length": 2 ** 30 } });
  expect(JSON.parse(huge.body).error.code).toBe("too-large");
  expect((await post({ method: "note", args: [7] })).status).toBe(400);
  expect((await call("notes")).value).toMatchObject([{ name: "glaze" }]);
});

test("slow calls give what the library gives, and a search says what it left out", async () => {
  const { box, call } = await start({ ...FILES, "memory/MEMORY.md": "- [Clay](clay.md) — gone\n" });
  const findings = await (await box.open()).doctor();
  expect(findings.map(({ code }) => code)).toContain("dead-link");
  expect((await call("doctor")).value).toEqual(findings);
  box.write({ "home/.claude/settings.json": { autoMemoryEnabled: false } });
  expect(await call("search", ["cone"])).toEqual({
    value: [],
    problems: [expect.stringContaining("memory is off")],
    memoryDir: box.path("memory"),
  });
});

test("other calls are answered while a decision is being applied", async () => {
  needs("a fast disk");
  const notes = Array.from({ length: 1000 }, (_, n) => [`memory/kiln-${n}.md`, noteText(`Kiln ${n}`, `Fires ${n}.`)]);
  const { box, call } = await start({ ...FILES, ...Object.fromEntries(notes), "memory/MEMORY.md": "# Index\n" });
  const [{ id }] = (await call("review")).value;
  // The first decision loads the code, and gives way to other calls as it does.
  await call("decide", [[{ id, action: "reject" }]]);
  const [next] = (await call("review")).value;
  let decided = null;
  const deciding = call("decide", [[{ id: next.id, action: "approve" }]]).then((reply) => (decided = reply));
  let answered = 0;
  for (; !decided; answered++) await call("note", ["glaze"]);
  await deciding;
  expect(answered).toBeGreaterThan(5);
  expect(box.json(["history"])[0]).toMatchObject({ id: decided.value.change, actor: "ui" });
});

test("the browser is given an address that works once, and not the token", async () => {
  needs("posix");
  const box = sandbox();
  for (const name of ["xdg-open", "open"]) {
    box.write({ [`bin/${name}`]: '#!/bin/sh\necho "$1" > "$HOME/opened"\n' });
    fs.chmodSync(box.path(`bin/${name}`), 0o755);
  }
  const ui = await serve(box, { args: [], env: { PATH: box.path("bin") } });
  await expect.poll(() => box.exists("home/opened") && box.read("home/opened"), { timeout: 60_000 }).toMatch(/\n/);
  const opened = box.read("home/opened").trim();
  expect(opened).not.toContain(new URL(ui.address).searchParams.get("token"));
  expect(new URL((await send(opened)).headers.location, opened).href).toBe(ui.address);
  expect((await send(opened)).status).toBe(401);
});

test("with no browser it says so and keeps running, and a port that is taken is an error", async () => {
  const { box, ui, port } = await start(FILES, { args: [], env: { PATH: "" } });
  await expect.poll(ui.stderr, { timeout: 60_000 }).toContain("No browser could be opened");
  expect((await send(ui.address)).status).toBe(200);
  expect(box.run(["ui", "--no-open", "--port", port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("already in use"),
  });
});

test("a port that cannot exist is refused in plain words", () => {
  expect(sandbox().run(["ui", "--no-open", "--port", "70000"]).stderr).toContain("--port takes a number up to 65535");
});

test("the package carries the licence of the page's view library", () => {
  expect(fs.readFileSync(path.join(CLI, "../THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^preact \d/m);
});

test("its refusals name no option and no id", async () => {
  const { box, call } = await start({
    ...FILES,
    "repo/CLAUDE.md": "<!-- Generated file. Do not edit. -->\n",
    "home/.claude/memory/tone.md": noteText("Tone", "Avoid jargon."),
  });
  const id = "0123456789ab";
  const refused = [
    ["promote", "glaze", { to: "project" }],
    ["promote", "glaze", { to: "rule" }],
    ["promote", "glaze", { to: "rule", paths: ["src/[a"] }],
    ["promote", "glaze", { to: "local", paths: ["src/**"] }],
    ["promote", "tone", { to: "local" }],
    ["forget", "tone"],
    ["undo", id],
    ["session", id],
    ["reopen", `fix-${id}`],
    ["decide", [{ id: `fix-${id}`, action: "approve" }]],
  ];
  const errors = [];
  for (const [method, ...args] of refused) errors.push((await call(method, args)).error);
  box.write({ "repo/.claude/settings.json": { autoMemoryEnabled: false } });
  errors.push((await call("notes")).error);
  for (const { message, hint } of errors)
    expect(`${message} ${hint}`).not.toMatch(new RegExp(` --[a-z]|scope: |${id}`));
});

test("a move for a subagent never moves the project's note of that name", async () => {
  const agent = "---\nname: potter\ndescription: Throws pots\nmemory: project\n---\n";
  const { box, post } = await start({
    ...FILES,
    "repo/.claude/agents/potter.md": agent,
    "repo/.claude/agent-memory/potter/glaze.md": noteText("Glazes", "Dip twice."),
    "shop/.claude/agents/potter.md": agent,
  });
  box.git(["init", "-q", box.path("shop")]);
  box.json(["remember", "Prices include tax."], { cwd: "shop" });
  await post({ method: "move", args: ["glaze", box.path("shop")], agent: "potter" });
  expect(box.json(["notes"])).toMatchObject([{ name: "glaze" }]);
  expect(fs.readFileSync(box.path("shop/.claude/agent-memory/potter/glaze.md"), "utf8")).toContain("Dip twice.");
});

test("a new note is refused if its name has a secret, or if it may not replace the note of that name", async () => {
  const { box, call } = await start();
  expect((await call("createText", [TOKEN, "Sieve twice.\n"])).error.code).toBe("secret");
  expect((await call("remember", ["Sieve twice.", { name: "glaze", replace: 0 }])).error.code).toBe("conflict");
  expect(box.json(["notes"])).toMatchObject([{ name: "glaze", description: "Glazes" }]);
});
