import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";

/** The SDK would sit out a longer wait in silence. */
const PATIENCE_SECONDS = 5;

/**
 * The part of `fetch` that the SDK uses here. Node's own compiles a WebAssembly parser first, which delays both the
 * first request and the exit. No redirect is followed, so the key goes to no other server.
 */
export const post: typeof fetch = async (input, { method, headers, body, signal } = {}) => {
  const url = new URL(String(input));
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const options = { method, headers: Object.fromEntries(new Headers(headers)), signal: signal ?? undefined };
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(body);
  });
  const given = new Headers(answer.headers as Record<string, string>);
  if (Number(given.get("retry-after")) > PATIENCE_SECONDS) given.set("x-should-retry", "false");
  // The SDK leaves the body of a failure unread when it tries again, which would hold the connection open.
  const content = answer.statusCode === 200 ? answer : await buffer(answer);
  return new Response(content as unknown as BodyInit, { status: answer.statusCode, headers: given });
};
