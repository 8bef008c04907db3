export type ErrorCode =
  /** The arguments of the call or command were wrong. */
  | "bad-input"
  | "not-found"
  | "unreadable"
  | "unwritable"
  | "too-large"
  /** A file changed after it was read, or the change would overwrite a later one. */
  | "conflict"
  /** Another process has the lock. */
  | "busy"
  | "secret"
  | "memory-off"
  | "untrusted"
  /** A process that an agent started may not do this, or a path leads outside the allowed folder. */
  | "forbidden"
  /** A newer version of carryover stored the data. */
  | "newer-format"
  /** Another program or a server failed: git, a host, a model's API, a database. */
  | "external"
  /** carryover did not foresee this failure. The error's `cause` is the original error. */
  | "unexpected";

export interface ErrorWording {
  message?: string;
  hint?: string;
}

/** The only error that the library throws. `message` gives the cause and `hint` gives the next step. */
export class CarryoverError extends Error {
  override readonly name = "CarryoverError";
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  /** Replaces a message or hint that names an option or an id, for a front end that has neither, such as the page. */
  readonly plain: ErrorWording | undefined;

  constructor(
    code: ErrorCode,
    message: string,
    options: { hint?: string; plain?: ErrorWording; cause?: unknown } = {},
  ) {
    super(message, options);
    this.code = code;
    this.hint = options.hint;
    this.plain = options.plain;
  }
}

/** Returns the `code` of any thrown value, such as `ENOENT`. */
export const errorCode = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

/** Returns the message of any thrown value. A system error is reduced to its description: "permission denied". */
export function errorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

/** `action` completes the sentence "Cannot …". */
export const unwritableError = (action: string, cause: unknown, hint: string): CarryoverError =>
  new CarryoverError("unwritable", `Cannot ${action}: ${errorMessage(cause)}.`, { hint, cause });

export const changedSinceReadError = (file: string): CarryoverError =>
  new CarryoverError("conflict", `${file} has changed since it was read.`, { hint: "Try again." });

/** Returns undefined if `attempt` throws. Use it only for failures that do not matter to the user. */
export function tryOrUndefined<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
