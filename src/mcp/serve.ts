// Reads the server's input before the SDK does. It answers the hook tool, which the SDK would list, and a request that
// is too large, on which the SDK would close the connection.
import { PassThrough, type Readable, type Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { asObject, parseRecord } from "../hosts/reading/values.ts";
import { HOOK_TOOL } from "../hosts/tool-hook.ts";
import { errorMessage } from "../system/errors.ts";
import { MIB, valueAt } from "../system/files.ts";
import { keepCodeInMemory } from "../system/keep-code.ts";
import { limitHeap } from "../system/limit-heap.ts";
import { readLines } from "../system/stream-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { createHookTool } from "./hook-tool.ts";
import { ProjectFolder } from "./project-folder.ts";
import { createServer, type ServerState } from "./server.ts";

const MAX_REQUEST_BYTES = 9 * MIB;
const TOOL_LIST_WAIT_MS = 1000;
const INVALID_REQUEST = -32600;
/** The protocol of 2026 has no `initialize`. Each request says these things in its `_meta`. */
const PROTOCOL_VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
const CLIENT_KEY = "io.modelcontextprotocol/clientInfo";

/** Clients put a request's id before or after its parameters, so the two ends of its text are enough. */
function findRequestId(start: string, end: string): unknown {
  const before = parseRecord(`${start.split('"params"', 1)[0]}"":0}`);
  const afterParams = end.slice(end.trimEnd().slice(0, -1).lastIndexOf("}") + 1);
  return before?.id ?? parseRecord(`{"":0${afterParams}`)?.id ?? null;
}

/** With `isChosenByUser`, the launch folder counts as a project whatever it contains. */
export function serve(launch: Workspace, isChosenByUser: boolean, input: Readable, output: Writable): void {
  const project = new ProjectFolder(launch.cwd);
  const hookTool = createHookTool(project, launch.env);
  const send = (id: unknown, reply: object): void =>
    void output.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);

  async function answerHook(id: unknown, params: unknown): Promise<void> {
    const { text, isError } = await hookTool.call(id, params).then(
      (answer) => ({ text: answer, isError: false }),
      (error) => ({ text: errorMessage(error), isError: true }),
    );
    // The protocol of 2026 requires a type in each result.
    const resultType = valueAt(params, "_meta", PROTOCOL_VERSION_KEY) ? "complete" : undefined;
    send(id, { result: { content: [{ type: "text", text }], isError, resultType } });
    await limitHeap();
  }

  const state: ServerState = { launch, isChosenByUser, project, runningSession: hookTool.runningSession };
  const forSdk = new PassThrough();
  function onLine(line: string): void {
    const { id, method, params } = asObject(parseRecord(line));
    const client = valueAt(params, "clientInfo", "name") ?? valueAt(params, "_meta", CLIENT_KEY, "name");
    if (typeof client === "string") state.client = client;
    if (method === "notifications/cancelled") hookTool.cancel(valueAt(params, "requestId"));
    if (method === "tools/call" && valueAt(params, "name") === HOOK_TOOL) void answerHook(id, params);
    else forSdk.write(`${line}\n`);
  }
  const message = `The request is over ${MAX_REQUEST_BYTES / MIB} MiB, so nothing was read or saved.`;
  readLines(input, MAX_REQUEST_BYTES, onLine, (start, end) =>
    send(findRequestId(start, end), { error: { code: INVALID_REQUEST, message } }),
  );
  input.on("end", () => forSdk.end()).on("error", () => forSdk.end());

  const transport = new StdioServerTransport(forSdk, output);
  const sendReply = transport.send.bind(transport);
  // The first prompt waits for the list of tools, so all other work comes after it. A client need not ask for it, though.
  setTimeout(keepCodeInMemory, TOOL_LIST_WAIT_MS).unref();
  transport.send = async (reply) => {
    await sendReply(reply);
    if (valueAt(reply, "result", "tools")) {
      keepCodeInMemory();
      void hookTool.prepare(state.client);
    }
    if (valueAt(reply, "result", "content")) await limitHeap();
  };
  serveStdio(() => createServer(state), { transport });
}
