// Calls the library through the server.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CacheProgress } from "../../system/progress.ts";
import type { Arguments, Call, Method, Owner, Reply, Result } from "../calls.ts";
import type { Failure } from "../failure.ts";
import { memoryDirs } from "./paths.ts";
import { route } from "./route.ts";
import { createSharedState } from "./shared-state.ts";

const STOPPED: Failure = {
  message: "carryover is no longer serving this page.",
  hint: "Run `carryover ui` again, and open the address that it prints.",
};

/** Increases whenever files may have changed, which makes every query run again. */
const revision = createSharedState(0);
export const useRevision = revision.use;
export const refresh = (): void => revision.set(revision.get() + 1);

async function send<T>(call: Call): Promise<Reply<T>> {
  const request = { method: "POST", body: JSON.stringify(call), referrerPolicy: "same-origin" } as const;
  const reply: Reply<T> = await fetch(`/call${location.search}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: STOPPED }));
  if (reply.memoryDir) memoryDirs.set(call.project, reply.memoryDir);
  return reply;
}

export const currentOwner = (): Owner => ({ project: route.get().project, agent: route.get().agent });

/** Throws a `Failure`. */
export async function callFor<M extends Method>(owner: Owner, method: M, ...args: Arguments<M>) {
  const reply = await send<Result<M>>({ ...owner, project: owner.project || undefined, method, args });
  if ("error" in reply) throw reply.error;
  return reply.value;
}

export const call = <M extends Method>(method: M, ...args: Arguments<M>) => callFor(currentOwner(), method, ...args);

/** A failure is left for the waiting call to report. */
export const readProgress = (): Promise<CacheProgress[]> =>
  fetch(`/progress${location.search}`)
    .then((response) => response.json())
    .catch(() => []);

export interface QueryState<T> {
  /** The latest result. It stays while a newer request is running. */
  value?: T;
  problems?: string[];
  error?: Failure;
  /** There is no result for the current arguments yet. */
  pending: boolean;
}

/** Calls a method now and after each change. Only one request runs at a time, and outdated ones are skipped. */
export function useQuery<M extends Method>(method: M, ...args: Arguments<M>): QueryState<Result<M>> {
  const request = JSON.stringify({ ...currentOwner(), method, args } satisfies Call);
  const [last, setLast] = useState<Partial<QueryState<Result<M>>> & { request?: string }>({});
  const running = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let isWanted = true;
    running.current = running.current.then(async () => {
      if (!isWanted) return;
      const askedAt = revision.get();
      const reply = await send<Result<M>>(JSON.parse(request));
      // A result from before a change would hide that change again.
      const isOutdated = revision.get() !== askedAt;
      setLast((known) => (isOutdated && known.request === request ? known : { ...reply, request }));
    });
    return () => {
      isWanted = false;
    };
  }, [request, revision.use()]);
  return { ...last, pending: last.request !== request };
}
