import { Readable } from "node:stream";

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
  return new Promise((resolve, reject) => {
    const sent = request(url, options, (answer) => {
      const given = new Headers(answer.headers as Record<string, string>);
      if (Number(answer.headers["retry-after"]) > PATIENCE_SECONDS) given.set("x-should-retry", "false");
      try {
        resolve(new Response(Readable.toWeb(answer) as ReadableStream, { status: answer.statusCode, headers: given }));
      } catch (error) {
        sent.destroy(error as Error); // A status that allows no body.
      }
    });
    sent.on("error", reject).end(body);
  });
};
