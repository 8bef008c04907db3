// Turns the SDK's errors into messages that give the cause and the next step.
import { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import { clip } from "../system/format.ts";

const TEMPORARY_ERRORS = ["overloaded_error", "api_error", "rate_limit_error", "timeout_error"];
export const CONTEXT_FULL_HINT = "Use /rewind and then /compact, or /clear.";

interface Failure {
  /** The status for the request log. */
  status: number | string;
  error: CarryoverError;
}

export const interruptedError = (): CarryoverError => new CarryoverError("external", "Interrupted.");

/** `fetch` says only that it failed. The reason is at the end of the chain of causes. */
const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error);

/** The API may report a temporary error inside a stream that began with status 200. The SDK does not retry those. */
export const isTemporaryStreamError = (error: unknown): boolean =>
  error instanceof APIError &&
  error.status === undefined &&
  TEMPORARY_ERRORS.includes(String(valueAt(error.error, "error", "type")));

export function describeFailure(error: unknown, baseUrl: string, signal: AbortSignal, streamStarted: boolean): Failure {
  if (signal.aborted) return { status: "interrupted", error: interruptedError() };
  const isUnreachable = error instanceof APIConnectionError && !streamStarted;
  const { status, headers, error: body } = error instanceof APIError ? error : ({} as Partial<APIError>);
  const fail = (message: string, hint: string): Failure => ({
    status: isUnreachable ? "unreachable" : status || "broken",
    error: new CarryoverError("external", `${message.replace(/\.$/, "")}.`, { hint }),
  });
  if (isUnreachable) {
    const cause = clip(errorMessage(rootCause(error)) || errorMessage(error), 200);
    return fail(`Cannot reach ${new URL(baseUrl).origin}: ${cause}`, "Check the network, and ANTHROPIC_BASE_URL.");
  }
  const cause = clip(String(valueAt(body, "error", "message") ?? errorMessage(error)), 300);
  if (!status) return fail(`The answer broke off: ${cause}`, "Ask again.");
  if (status === 429) {
    const seconds = Number(headers?.get("retry-after"));
    const wait = seconds >= 1 ? `${seconds} s` : "a minute";
    return fail(`The API's rate limit was reached: ${cause}`, `Try again in ${wait}.`);
  }
  if (status < 400)
    return fail(`The server answered ${status}, and chat does not follow redirects`, "Check ANTHROPIC_BASE_URL.");
  if (status === 401)
    return fail(`The API refused the key: ${cause}`, "Check ANTHROPIC_API_KEY, or ANTHROPIC_AUTH_TOKEN if it is set.");
  const message = `The API answered ${status}: ${cause}`;
  if (status === 413 || /too long/.test(cause)) return fail(message, CONTEXT_FULL_HINT);
  return fail(message, status >= 500 ? "Try again shortly." : "Check --model, and ANTHROPIC_BASE_URL.");
}
