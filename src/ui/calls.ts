// Defines which library methods the page may call, and the format of calls and replies.
import type { InternalMemory } from "../library/api.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { type Failure, toFailure } from "./failure.ts";

interface MethodRules {
  /** The position of the argument that takes `onProblem`. */
  optionsAt?: number;
  /** The position of the argument that names a second project. */
  projectAt?: number;
  /** The method works on one memory folder, which may be a subagent's. Other methods ignore a call's `agent`. */
  takesAgent?: true;
  /** The worker process for a call that may take seconds, so that it does not block other kinds of call. */
  worker?: "projects" | "search" | "checks" | "review" | "decisions";
}

const METHODS = {
  projects: { optionsAt: 0, worker: "projects" },
  context: {},
  subagents: {},
  notes: { takesAgent: true },
  note: { takesAgent: true },
  missingNotes: { takesAgent: true, worker: "checks" },
  usage: { takesAgent: true, optionsAt: 0, worker: "search" },
  remember: { takesAgent: true },
  openText: { takesAgent: true },
  saveText: { takesAgent: true },
  createText: { takesAgent: true },
  forget: { takesAgent: true },
  promote: { takesAgent: true },
  move: { takesAgent: true, projectAt: 1 },
  history: { takesAgent: true },
  undo: { takesAgent: true },
  search: { optionsAt: 1, worker: "search" },
  sessions: { optionsAt: 0, worker: "search" },
  session: { optionsAt: 1, worker: "search" },
  handoff: { optionsAt: 1, worker: "search" },
  doctor: { worker: "checks" },
  review: { worker: "review" },
  preview: { worker: "decisions" },
  decide: { worker: "decisions" },
  reopen: { worker: "decisions" },
} satisfies { [Name in keyof InternalMemory]?: MethodRules };

export type Method = keyof typeof METHODS;
export type Arguments<M extends Method> = Parameters<InternalMemory[M]>;
export type Result<M extends Method> = Awaited<ReturnType<InternalMemory[M]>>;

/** Says whose memory a call is for. */
export interface Owner {
  /** A project's root. The default is the folder that `ui` was started in. */
  project?: string;
  /** A subagent of that project. The library looks the name up among the definitions, and never uses it as a path. */
  agent?: string;
}

export interface Call extends Owner {
  method: Method;
  args: unknown[];
}

/** `problems` says what was left out of `value`, and why. The page uses `memoryDir` to shorten paths. */
export type Reply<T = unknown> = ({ value: T; problems: string[] } | { error: Failure }) & { memoryDir?: string };

export function findMethodRules(method: string): MethodRules {
  if (Object.hasOwn(METHODS, method)) return METHODS[method as Method];
  throw new CarryoverError("forbidden", `The page cannot call "${method}".`);
}

export const agentOf = ({ method, agent }: Call): string | undefined =>
  findMethodRules(method).takesAgent ? agent : undefined;

export const errorReply = (error: unknown): Reply => ({
  error: error instanceof CarryoverError ? toFailure(error) : { message: errorMessage(error) },
});

export async function answerCall(memory: InternalMemory, { method, args }: Call): Promise<Reply> {
  const { optionsAt } = findMethodRules(method);
  const [given, problems] = [[...args], new Set<string>()];
  if (optionsAt !== undefined) {
    given[optionsAt] = { ...(args[optionsAt] as object), onProblem: (problem: string) => problems.add(problem) };
  }
  const result: Promise<unknown> = Reflect.apply(memory[method], memory, given);
  const reply = await result.then((value) => ({ value, problems: [...problems] }), errorReply);
  return { ...reply, memoryDir: memory.workspace().autoMemory.dir };
}
