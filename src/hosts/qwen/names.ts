import { lowerCaseOnWindows } from "../../system/paths.ts";

/** Unlike Claude Code, Qwen Code never shortens a long slug. */
export const toSlug = (dir: string): string => lowerCaseOnWindows(dir).replace(/[^a-zA-Z0-9]/g, "-");

/** Other logs, such as `ID.ledger.jsonl`, lie beside the transcripts. */
export const CHAT_FILE = /[\\/][^\\/.]+\.jsonl$/;
