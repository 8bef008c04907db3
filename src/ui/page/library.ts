// The library, as the page reaches it.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Arguments, Call, Failure, Method, Reply, Result } from "../calls.ts";
import { memoryDirs } from "./paths.ts";
import { route } from "./route.ts";
import { createSharedState } from "./shared-state.ts";

const STOPPED: Failure = {
  message: "carryover is no longer serving this page.",
  hint: "Run `carryover ui` again, and open the address that it prints.",
};

/** Goes up whenever files may have changed, and each view then asks again. */
const revision = createSharedState(0);
export const refresh = (): void => revision.set(revision.get() + 1);

async function send<T>(call: Call): Promise<Reply<T>> {
  const request = { method: "POST", body: JSON.stringify(call), referrerPolicy: "same-origin" } as const;
  const reply: Reply<T> = await fetch(`/call${location.search}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: STOPPED }));
  if (reply.memoryDir) memoryDirs.set(call.project, reply.memoryDir);
  return reply;
}

/** Throws a `Failure`. */
export async function callInProject<M extends Method>(project: string | undefined, method: M, ...args: Arguments<M>) {
  const reply = await send<Result<M>>({ project: project || undefined, method, args });
  if ("error" in reply) throw reply.error;
  return reply.value;
}

export const call = <M extends Method>(method: M, ...args: Arguments<M>) =>
  callInProject(route.get().project, method, ...args);

export interface QueryState<T> {
  /** The last that came, which stays while a newer one is on its way. */
  value?: T;
  problems?: string[];
  error?: Failure;
  /** What is here answers an earlier question, if any. */
  pending: boolean;
}

/** Asks now and after each change. One question is under way at a time, and those that typing has overtaken are dropped. */
export function useQuery<M extends Method>(method: M, ...args: Arguments<M>): QueryState<Result<M>> {
  const question = JSON.stringify({ project: route.get().project, method, args } satisfies Call);
  const [last, setLast] = useState<Partial<QueryState<Result<M>>> & { question?: string }>({});
  const underWay = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let isWanted = true;
    underWay.current = underWay.current.then(async () => {
      if (!isWanted) return;
      const askedAt = revision.get();
      const reply = await send<Result<M>>(JSON.parse(question));
      // An answer from before a change would take that change off the page again.
      const isOutdated = revision.get() !== askedAt;
      setLast((known) => (isOutdated && known.question === question ? known : { ...reply, question }));
    });
    return () => {
      isWanted = false;
    };
  }, [question, revision.use()]);
  return { ...last, pending: last.question !== question };
}
