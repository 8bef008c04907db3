// Keep the tools' names, descriptions and schemas short, since they cost tokens in each of the user's sessions.
import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import {
  formatHitsForModel,
  formatNoteForModel,
  formatSessionsForModel,
  formatTurnsForModel,
} from "../context/quote-for-model.ts";
import type { Memory, ScopeOptions } from "../index.ts";
import { NOTE_TYPES } from "../notes/format.ts";
import { maskSecrets } from "../secrets/index.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { requireUtf8 } from "../system/utf8.ts";

const DEFAULT_HITS = 8;
const READ_ONLY = { readOnlyHint: true, openWorldHint: false };
const SCOPE = z.enum(["project", "global"]).optional();

async function read(
  memory: Memory,
  { name, session, turn, scope }: { name?: string; session?: string; turn?: string } & ScopeOptions,
  running: string | undefined,
): Promise<string> {
  if (name) {
    const { body, ...note } = await memory.note(name, { scope });
    requireUtf8(note.path, note.text);
    return maskSecrets(formatNoteForModel(note, await maskSecrets(body)));
  }
  if (!session) throw new CarryoverError("bad-input", "Give a note's name, or a session.");
  if (!turn) return (await memory.handoff(session, { running })).text;
  const id = session === "latest" ? (await memory.handoff(session, { running })).sessionId : session;
  const conversation = await memory.session(id, { around: turn });
  const index = conversation.turns.findIndex(({ uuid }) => uuid === turn);
  if (index < 0) throw new CarryoverError("not-found", `That session has no turn ${turn}.`);
  return formatTurnsForModel(conversation, index);
}

/** `askingSession` returns the id of the running session, if a hook that this server answered has told it. */
export function registerTools(
  server: McpServer,
  open: () => Promise<Memory>,
  askingSession: () => string | undefined,
  cancelsRemember: () => boolean,
): void {
  const toolHandler =
    <Input>(answer: (memory: Memory, input: Input, running: string | undefined) => Promise<string>) =>
    async (input: Input, { mcpReq }: ServerContext) => {
      // Codex names its session in each call.
      const named = mcpReq._meta?.sessionId;
      const running = typeof named === "string" ? named : askingSession();
      try {
        return { content: [{ type: "text" as const, text: await answer(await open(), input, running) }] };
      } catch (error) {
        const text = [errorMessage(error), error instanceof CarryoverError && error.hint].filter(Boolean).join(" ");
        return { content: [{ type: "text" as const, text }], isError: true };
      }
    };

  server.registerTool(
    "search",
    {
      description:
        'Search notes, instructions and this project\'s past sessions. Only words match, so include synonyms and likely identifiers. Dates such as "last week" work. With no query, lists recent sessions.',
      inputSchema: z.object({
        query: z.string().optional(),
        in: z.enum(["notes", "sessions", "instructions"]).optional(),
        limit: z.int().min(1).max(50).optional(),
      }),
      annotations: READ_ONLY,
    },
    toolHandler(async (memory, { query, limit = DEFAULT_HITS, in: where }, running) => {
      const problems: string[] = [];
      const options = { limit, onProblem: (problem: string) => problems.push(problem) };
      if (query?.trim())
        return formatHitsForModel(
          await memory.search(query, { ...options, in: where, withInstructions: true }),
          problems,
        );
      if (where && where !== "sessions") throw new CarryoverError("bad-input", `Give a query to search the ${where}.`);
      return formatSessionsForModel(await memory.sessions(options), running, problems);
    }),
  );
  server.registerTool(
    "read",
    {
      description:
        'Read a note by name, or a past session by its id or "latest": from a turn that search gave or, with no turn, the brief for continuing its work.',
      inputSchema: z.object({
        name: z.string().optional(),
        session: z.string().optional(),
        turn: z.string().optional(),
        scope: SCOPE,
      }),
      annotations: READ_ONLY,
    },
    toolHandler(read),
  );
  server.registerTool(
    "remember",
    {
      description:
        "Save one lasting fact. To update a note, give its name, scope and whole new text. Scope global is only for who the user is and how they like to work, never for one project's facts.",
      inputSchema: z.object({
        text: z.string(),
        type: z.enum(NOTE_TYPES).optional(),
        name: z.string().optional(),
        description: z.string().optional(),
        scope: SCOPE,
      }),
      annotations: {
        // It can replace a note, which stays in the history. This is a getter because the client is known only later.
        get destructiveHint() {
          return !cancelsRemember();
        },
        idempotentHint: true,
        openWorldHint: false,
      },
    },
    toolHandler(async (memory, { text, name, ...options }) => {
      const saved = await memory.remember(text, { ...options, name: name || undefined });
      const status = `${saved.status === "unchanged" ? "Already saved" : "Saved 1 memory"}: "${saved.name}", for ${saved.seenBy}.`;
      const needsHooks = saved.needsHooks && "Only search finds it until the user runs `carryover install`.";
      return [status, saved.warning, needsHooks].filter(Boolean).join(" ");
    }),
  );
  server.registerTool(
    "forget",
    {
      description: "Remove a note that is wrong or no longer needed. The user can undo it.",
      inputSchema: z.object({ name: z.string(), scope: SCOPE }),
      annotations: { destructiveHint: true, openWorldHint: false },
    },
    toolHandler(async (memory, { name, scope }) => {
      const { notes, change } = await memory.forget(name, { scope });
      return `Forgot ${scope === "global" ? "the global note " : ""}"${notes[0]?.name}". The user can restore it with \`carryover undo ${change}\`.`;
    }),
  );
}
