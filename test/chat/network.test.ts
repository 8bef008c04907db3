import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import zlib from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { MESSAGES_API } from "../clients/drivers/claude-code.mjs";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { finished, startScriptedModel } from "./support.ts";

const STREAM = { "content-type": "text/event-stream" };
const events = [];
MESSAGES_API.answer(
  { writeHead() {}, write: (event) => events.push(event), end() {} },
  { text: "plum" },
  { id: "1", body: { model: "m" } },
);
const whole = events.join("");
const answer = (response) => response.writeHead(200, STREAM).end(whole);

/** A server on loopback that gives each request to the next of `steps`, and the last for ever. */
async function serving(steps, tls?) {
  let served = 0;
  const server = (tls ? https : http).createServer(tls ?? {}, (request, response) => {
    request.resume().on("end", () => (steps[served++] ?? steps.at(-1))(response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  const start = (env = {}) =>
    sandbox().start(["chat", "-p", "Hi"], { env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "key", ...env } });
  return { start, served: () => served };
}

const hasOpenssl = spawnSync("openssl", ["version"]).status === 0;

test.runIf(hasOpenssl)("HTTPS works, and nothing goes to a server whose certificate is not trusted", async () => {
  const box = sandbox();
  const made =
    "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", made.split(" "), { cwd: box.root, stdio: "ignore" });
  const { start, served } = await serving([answer], { key: box.read("key"), cert: box.read("cert") });
  expect([(await finished(start())).stderr, served()]).toEqual([expect.stringMatching(/Cannot reach.*certificate/), 0]);
  expect(await finished(start({ NODE_EXTRA_CA_CERTS: box.path("cert") }))).toMatchObject({
    status: 0,
    stdout: "plum\n",
  });
});

test.each([
  ["gzip", zlib.gzipSync],
  ["deflate", zlib.deflateSync],
  ["br", zlib.brotliCompressSync],
])("an answer in %s is read, and one that is cut short is reported", async (coding, compress) => {
  const head = (response) => response.writeHead(200, { ...STREAM, "content-encoding": coding });
  const { start } = await serving([
    (response) => head(response).end(compress(whole)),
    (response) => head(response).write(compress(whole).subarray(0, 40), () => response.destroy()),
  ]);
  expect(await finished(start())).toMatchObject({ status: 0, stdout: "plum\n" });
  expect(await finished(start())).toMatchObject({ status: 2, stderr: expect.stringContaining("broke off") });
});

test("a redirect does not take the key to another server", async () => {
  const other = await startScriptedModel();
  const { start } = await serving([
    (response) => response.writeHead(307, { location: `${other.url}/v1/messages` }).end(),
  ]);
  expect([(await finished(start())).stderr, other.requests]).toEqual([expect.stringContaining("redirects"), []]);
});

test("a dropped connection and an overloaded server are tried again", async () => {
  const overloaded = (response) => response.writeHead(529, { "retry-after-ms": "1" }).end("busy");
  const { start, served } = await serving([(response) => response.destroy(), overloaded, answer]);
  expect([(await finished(start())).stdout, served()]).toEqual(["plum\n", 3]);
});

test("Ctrl-C stops a request that has no answer yet", async () => {
  needs("posix");
  const { start, served } = await serving([() => child.kill("SIGINT")]);
  const child = start();
  expect([(await finished(child)).stderr, served()]).toEqual([expect.stringContaining("Interrupted."), 1]);
});
