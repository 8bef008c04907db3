import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { isObject, MIB } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Call, errorReply } from "./calls.ts";
import { createDispatcher } from "./dispatcher.ts";
import { renderDocument } from "./document.ts";
import { isSameOrigin, matchesSecret, newSecret, SECURITY_HEADERS } from "./security.ts";

const ASSETS = { "page.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml" };
/** A save contains the old and the new text, so this fits two copies of the largest file that loads. */
const MAX_REQUEST_MIB = 32;

interface Response {
  status?: number;
  type?: string;
  body?: string | Buffer;
  location?: string;
}

async function readCall(request: http.IncomingMessage): Promise<Call> {
  if (!(Number(request.headers["content-length"]) <= MAX_REQUEST_MIB * MIB)) {
    throw new CarryoverError("too-large", `A request needs a Content-Length of at most ${MAX_REQUEST_MIB} MiB.`);
  }
  const call = await json(request).catch(() => undefined);
  if (isObject(call) && typeof call.method === "string" && Array.isArray(call.args)) return call as unknown as Call;
  throw new CarryoverError("bad-input", "A request must be JSON with a `method` and its `args`.");
}

/** Serves the page on the loopback interface. `bundleDir` contains the built page. */
export async function serve(workspace: Workspace, bundleDir: string, port = 0) {
  const token = newSecret();
  let ticket = newSecret();
  const dispatcher = createDispatcher(workspace, path.join(bundleDir, "worker.js"));
  const files = new Map<string, Response>([["/", { type: "text/html", body: renderDocument(workspace, token) }]]);
  for (const [name, type] of Object.entries(ASSETS)) {
    files.set(`/${name}`, { type, body: fs.readFileSync(path.join(bundleDir, name)) });
  }

  async function respond(request: http.IncomingMessage): Promise<Response> {
    if (!isSameOrigin(request)) return { status: 403, body: "carryover accepts requests only from its own page." };
    const { pathname, searchParams } = new URL(`http://127.0.0.1${request.url}`);
    if (matchesSecret(searchParams.get("ticket"), ticket)) {
      ticket = newSecret();
      return { status: 303, location: `/?token=${token}` };
    }
    if (!matchesSecret(searchParams.get("token"), token)) {
      return {
        status: 401,
        body: "The token is missing or wrong. Open the address that `carryover ui` printed.",
      };
    }
    if (pathname === "/progress") return { type: "application/json", body: JSON.stringify(dispatcher.progress()) };
    if (request.method !== "POST" || pathname !== "/call") {
      return files.get(pathname) ?? { status: 404, body: "There is no such page." };
    }
    const reply = await readCall(request).then(dispatcher.answer).catch(errorReply);
    const status = "error" in reply ? (reply.error.code === "forbidden" ? 403 : 400) : 200;
    return { status, type: "application/json", body: JSON.stringify(reply) };
  }

  const server = http.createServer(async (request, response) => {
    const refuse = (error: unknown): Response => ({ status: 400, body: errorMessage(error) });
    const { status = 200, type = "text/plain", body, ...more } = await respond(request).catch(refuse);
    response.writeHead(status, { ...SECURITY_HEADERS, "content-type": `${type}; charset=utf-8`, ...more }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause) => {
    throw new CarryoverError("external", `Cannot serve the page: ${errorMessage(cause)}.`, {
      hint: "Choose another port, or leave out --port.",
    });
  });

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    address: `${origin}/?token=${token}`,
    /** Redirects to `address` once. Other users can read a browser's command line, so the token must not be on it. */
    singleUseAddress: `${origin}/?ticket=${ticket}`,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await dispatcher.close();
    },
  };
}
