import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { call } from "./support.ts";

const MANAGED = "managed/managed-settings.json";
const DENY = { hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "not this one" } };

/** A policy server on loopback. It denies at `/deny`, allows at `/allow`, never answers at `/slow`, and else redirects. */
async function policyServer() {
  const heard = [];
  const server = http.createServer(async (request, response) => {
    heard.push({ url: request.url, headers: request.headers, body: await json(request) });
    if (request.url === "/deny") response.end(JSON.stringify(DENY));
    else if (request.url === "/allow") response.end();
    else if (request.url !== "/slow") response.writeHead(307, { location: "/allow" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}

async function readUnder(hooks, settings = {}, file = MANAGED) {
  const box = sandbox({ "repo/a.txt": "plum", [file]: { hooks: { PreToolUse: [{ hooks }] }, ...settings } });
  const memory = await box.open({ env: { ...box.env, LISTED: "one", UNLISTED: "two" } });
  const warnings = [];
  const session = await memory.startSession({ files: true, onEvent: ({ message }) => warnings.push(message) });
  return { ...(await call(session, "Read", { file_path: "a.txt" })), warnings: warnings.join() };
}

test("an http hook gets the payload and only the listed variables, and can deny", async () => {
  const { url, heard } = await policyServer();
  const allow = { type: "http", url: `${url}/allow`, headers: { a: "$LISTED/$UNLISTED" }, allowedEnvVars: ["LISTED"] };
  expect((await readUnder([allow])).content).toContain("plum");
  expect(heard).toMatchObject([{ headers: { a: "one/" }, body: { tool_name: "Read" } }]);
  await readUnder([allow], { httpHookAllowedEnvVars: [] });
  expect(heard[1].headers.a).toBe("/");
  expect((await readUnder([allow, { type: "http", url: `${url}/deny` }])).content).toContain("not this one");
});

test("nothing is sent for an untrusted repository, or to a URL that the settings do not allow", async () => {
  const { url, heard } = await policyServer();
  const hooks = [{ type: "http", url: `${url}/deny` }];
  expect((await readUnder(hooks, {}, "repo/.claude/settings.json")).warnings).toContain("trust");
  expect((await readUnder(hooks, { allowedHttpHookUrls: [`${url}/x*`] })).warnings).toContain("allowedHttpHookUrls");
  expect(heard).toEqual([]);
  expect((await readUnder(hooks, { allowedHttpHookUrls: ["http://127.0.0.1:*/d*"] })).isError).toBe(true);
});

test.each([
  ["exit code 1", () => ({ type: "command", command: "exit 1" })],
  ["answered 307", (url) => ({ type: "http", url: `${url}/moved` })],
  ["took over", (url) => ({ type: "http", url: `${url}/slow`, timeout: 0.1 })],
  ['type "prompt"', () => ({ type: "prompt", prompt: "Is this safe?" })],
])("a failure (%s) is reported, and stops the call under onFailure: block", async (cause, hookAt) => {
  const hook = hookAt((await policyServer()).url);
  const named = expect.stringContaining(cause);
  expect(await readUnder([hook])).toMatchObject({ isError: false, warnings: named });
  expect(await readUnder([{ ...hook, onFailure: "block" }])).toMatchObject({ isError: true, content: named });
});

test("an async hook decides nothing, and does not hide the same command as a guard", async () => {
  const guard = { type: "command", command: "exit 2" };
  expect((await readUnder([{ ...guard, async: true }])).content).toContain("plum");
  expect((await readUnder([guard, { ...guard, async: true }])).isError).toBe(true);
});
