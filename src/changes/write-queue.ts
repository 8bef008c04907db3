import { CarryoverError } from "../system/errors.ts";

export const LOCK_TIMEOUT_MS = 60_000;

export const busyError = (resource: string): CarryoverError =>
  new CarryoverError("busy", `Another writer has locked ${resource}.`, { hint: "Try again once it has finished." });

/** Runs the writers within one process one at a time, in the order of arrival. */
export class WriteQueue {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Runs `work` after earlier writers to the same resource. If `wait` is false, it throws `busy` instead. */
  async run<T>(resource: string, wait: boolean, work: () => Promise<T>): Promise<T> {
    const previous = this.#last.get(resource);
    if (previous && !wait) throw busyError(resource);
    const result = previous ? previous.then(work, work) : work();
    this.#last.set(resource, result);
    try {
      return await result;
    } finally {
      if (this.#last.get(resource) === result) this.#last.delete(resource);
    }
  }
}
