// Anthropic's client, set up from the environment.
import { Anthropic, type Middleware } from "@anthropic-ai/sdk";
import { CarryoverError } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";

const LONGEST_WAIT_SECONDS = 5;

/** The SDK would sit out a long wait in silence, so such an answer is reported and not retried. */
const giveUpOnLongWait: Middleware = async (request, next) => {
  const response = await next(request);
  if (response.ok || !(Number(response.headers.get("retry-after")) > LONGEST_WAIT_SECONDS)) return response;
  const headers = new Headers(response.headers);
  headers.set("x-should-retry", "false");
  return new Response(response.body, { status: response.status, headers });
};

/** Only the environment is used, since a repository's settings could send the key elsewhere. So could a redirect. */
export function clientOf({ env }: Workspace): Anthropic {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_AUTH_TOKEN: authToken, ANTHROPIC_BASE_URL: baseURL } = env;
  if (!apiKey && !authToken) {
    throw new CarryoverError("bad-input", "There is no API key.", {
      hint: "Set ANTHROPIC_API_KEY. For a local server at ANTHROPIC_BASE_URL, any value will do.",
    });
  }
  if (baseURL && !(/^https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
    throw new CarryoverError("bad-input", "ANTHROPIC_BASE_URL is not a URL.", {
      hint: "Begin it with https:// or http://.",
    });
  }
  return new Anthropic({
    baseURL: baseURL || undefined,
    // The SDK takes one credential. A gateway may need its own token and the key too.
    ...(authToken ? { authToken, defaultHeaders: apiKey ? { "x-api-key": apiKey } : {} } : { apiKey }),
    fetchOptions: { redirect: "manual" },
    middleware: [giveUpOnLongWait],
  });
}
