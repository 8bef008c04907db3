// Why a request failed, in plain words.
import { APIConnectionError, APIError } from "@anthropic-ai/sdk/core/error";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import { clip } from "../system/words.ts";

export interface Failure {
  status: number | string;
  error: CarryoverError;
}

export const interrupted = (): CarryoverError => new CarryoverError("external", "Interrupted.");

const failure = (status: Failure["status"], message: string, hint: string): Failure => ({
  status,
  error: new CarryoverError("external", message, { hint }),
});

/** `fetch` says only that it failed. The reason is at the end of the chain of causes. */
const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error);

/** The API may report a passing failure as an event in a stream that began with status 200. The SDK retries none. */
export const isPassingStreamError = (error: unknown): boolean =>
  error instanceof APIError &&
  error.status === undefined &&
  ["overloaded_error", "api_error", "rate_limit_error", "timeout_error"].includes(
    String(valueAt(error.error, "error", "type")),
  );

export function failureOf(error: unknown, baseUrl: string, signal: AbortSignal, hadBegun: boolean): Failure {
  if (signal.aborted) return { status: "interrupted", error: interrupted() };
  if (error instanceof APIConnectionError && !hadBegun) {
    return failure(
      "unreachable",
      `Cannot reach ${new URL(baseUrl).origin}: ${clip(causeOf(rootCause(error)) || causeOf(error), 200).replace(/\.$/, "")}.`,
      "Check the network, and ANTHROPIC_BASE_URL.",
    );
  }
  const { status, headers, error: body } = error instanceof APIError ? error : ({} as Partial<APIError>);
  const said = clip(String(valueAt(body, "error", "message") ?? causeOf(error)), 300).replace(/\.$/, "");
  if (!status) return failure("broken", `The answer broke off: ${said}.`, "Ask again.");
  if (status === 429) {
    const seconds = Number(headers?.get("retry-after"));
    return failure(
      status,
      `The API's rate limit was reached: ${said}.`,
      `Try again in ${seconds >= 1 ? `${seconds} s` : "a minute"}.`,
    );
  }
  if (status < 400) {
    return failure(status, `The server answered ${status}, and no redirect is followed.`, "Check ANTHROPIC_BASE_URL.");
  }
  if (status === 401)
    return failure(
      status,
      `The API refused the key: ${said}.`,
      "Check ANTHROPIC_API_KEY, or ANTHROPIC_AUTH_TOKEN if it is set.",
    );
  const isTooLong = status === 413 || /too long/.test(said);
  const hint = isTooLong
    ? "Use /rewind and then /compact, or /clear."
    : status >= 500
      ? "Try again shortly."
      : "Check --model, and ANTHROPIC_BASE_URL.";
  return failure(status, `The API answered ${status}: ${said}.`, hint);
}
