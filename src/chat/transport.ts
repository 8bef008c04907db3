import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { buffer } from "node:stream/consumers";

/** The SDK would sit out a longer wait in silence. */
const PATIENCE_SECONDS = 5;
/** As long as Node's `fetch` waits for the next byte. */
const SILENCE_SECONDS = 300;

/** None is asked for, but a gateway may compress all the same. */
async function decoded(answer: IncomingMessage): Promise<Readable> {
  const coding = answer.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (coding === "identity") return answer;
  const { createBrotliDecompress, createUnzip } = await import("node:zlib");
  return pipeline(answer, coding === "br" ? createBrotliDecompress() : createUnzip(), () => {}); // Its reader gets the error.
}

/**
 * The part of `fetch` that the SDK uses here. Node's own compiles a WebAssembly parser first, which delays both the
 * first request and the exit. No redirect is followed, so the key goes to no other server.
 */
export const post: typeof fetch = async (input, { method, headers, body, signal } = {}) => {
  const url = new URL(String(input));
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const sent = request(url, {
    method,
    headers: { ...Object.fromEntries(headers as Headers), "accept-encoding": "identity" },
    signal: signal ?? undefined,
    timeout: SILENCE_SECONDS * 1000,
  });
  sent.on("timeout", () => sent.destroy(new Error(`nothing came for ${SILENCE_SECONDS} s`)));
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    sent.on("response", resolve).on("error", reject).end(body);
  });
  const given = new Headers(answer.headers as Record<string, string>);
  if (Number(given.get("retry-after")) > PATIENCE_SECONDS) given.set("x-should-retry", "false");
  const stream = await decoded(answer);
  // The SDK leaves the body of a failure unread when it tries again, which would hold the connection open.
  const content = answer.statusCode === 200 ? stream : await buffer(stream);
  return new Response(content as unknown as BodyInit, { status: answer.statusCode, headers: given });
};
