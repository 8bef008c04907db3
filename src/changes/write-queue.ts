import { CarryoverError } from "../system/errors.ts";

/** How long a writer waits for one in another process. */
export const LOCK_TIMEOUT_MS = 60_000;

export const busyError = (what: string): CarryoverError =>
  new CarryoverError("busy", `Another writer holds ${what}.`, { hint: "Try again once it has finished." });

/** A process's own writers take turns here, in the order that they came. */
export class WriteQueue {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Runs `work` after the writers that hold or wait for `what`. Unless it may `wait` for them, it throws `busy`. */
  async run<T>(what: string, wait: boolean, work: () => Promise<T>): Promise<T> {
    const ahead = this.#last.get(what);
    if (ahead && !wait) throw busyError(what);
    const turn = ahead ? ahead.then(work, work) : work();
    this.#last.set(what, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(what) === turn) this.#last.delete(what);
    }
  }
}
