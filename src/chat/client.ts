// Creates the client of Anthropic's SDK from environment variables.
import { Anthropic, type Middleware } from "@anthropic-ai/sdk";
import { CarryoverError } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";

const LONGEST_WAIT_SECONDS = 5;

/** If the API asks for a long wait, report the error instead of letting the SDK wait silently and retry. */
const giveUpOnLongWait: Middleware = async (request, next) => {
  const response = await next(request);
  if (response.ok || !(Number(response.headers.get("retry-after")) > LONGEST_WAIT_SECONDS)) return response;
  const headers = new Headers(response.headers);
  headers.set("x-should-retry", "false");
  return new Response(response.body, { status: response.status, headers });
};

/** Ignores settings files and refuses redirects, since either could send the API key to another server. */
export function createClient({ env }: Workspace): Anthropic {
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
    // The SDK sends one credential, but a gateway may need both its own token and the key.
    ...(authToken ? { authToken, defaultHeaders: apiKey ? { "x-api-key": apiKey } : {} } : { apiKey }),
    fetchOptions: { redirect: "manual" },
    middleware: [giveUpOnLongWait],
  });
}
