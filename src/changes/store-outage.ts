// Code that reads notes skips a file that it cannot read and continues. If a whole store is down, that would look
// like an empty memory. So the first outage fails the library call in which it happened, even if it was caught.
import { AsyncLocalStorage } from "node:async_hooks";
import { CarryoverError } from "../system/errors.ts";
import type { Store } from "./store.ts";

const currentCall = new AsyncLocalStorage<{ outage?: unknown }>();

const isOutage = (error: unknown): boolean =>
  !(error instanceof CarryoverError) || error.code === "external" || error.code === "newer-format";

export function failOnOutage<T>(work: () => Promise<T>): Promise<T> {
  const call: { outage?: unknown } = {};
  return currentCall.run(call, work).finally(() => {
    if (call.outage) throw call.outage;
  });
}

/** After an outage, the same call cannot use the store again, so it never writes on the basis of a partial read. */
export function watchForOutages(store: Store): Store {
  const watched = Object.create(store);
  for (const name of ["read", "stat", "changes", "list", "history", "drift", "write"] as const) {
    watched[name] = async (...args: unknown[]): Promise<unknown> => {
      const call = currentCall.getStore();
      if (call?.outage) throw call.outage;
      try {
        return await Reflect.apply(store[name], store, args);
      } catch (error) {
        if (call && isOutage(error)) call.outage ??= error;
        throw error;
      }
    };
  }
  return watched;
}
