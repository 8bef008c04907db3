import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { gemini } from "./gemini/index.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode/index.ts";
import type { HostName } from "./transcript.ts";

export type { Host } from "./host.ts";
export type { Batch, HostName, Transcript, Turn } from "./transcript.ts";

export const HOSTS: Record<HostName, Host> = { "claude-code": claudeCode, codex, gemini, opencode };
