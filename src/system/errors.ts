export type ErrorCode =
  /** The call or command was wrong as given. */
  | "bad-input"
  | "not-found"
  | "unreadable"
  | "unwritable"
  | "too-large"
  /** A file changed after it was read, or the change would lose a later one. */
  | "conflict"
  /** Another process holds the lock. */
  | "busy"
  | "secret"
  | "memory-off"
  | "untrusted"
  /** Not for a process that an agent started, or outside the folder that it may reach. */
  | "forbidden"
  /** Stored by a newer carryover than this one. */
  | "newer-format"
  /** Another program or a server failed: git, a host, a model's API, a database. */
  | "external"
  /** A failure that carryover did not foresee. Its `cause` is the original. */
  | "unexpected";

/** The one error that the library throws. `message` gives the cause and `hint` the next step. */
export class CarryoverError extends Error {
  override readonly name = "CarryoverError";
  readonly code: ErrorCode;
  readonly hint: string | undefined;

  constructor(code: ErrorCode, message: string, options: { hint?: string; cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.hint = options.hint;
  }
}

/** The `code` of any thrown value, such as `ENOENT`. */
export const errorCode = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

/** The message of any thrown value. Of a system error, only its words: "permission denied". */
export function errorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

/** The result of `attempt`, where its failure changes nothing that the user would want to hear of. */
export function tryOrUndefined<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
