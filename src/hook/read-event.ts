import type { Readable } from "node:stream";
import type { HookEvent } from "../hosts/hooks.ts";
import { CarryoverError } from "../system/errors.ts";
import { MIB, parseJsonObject } from "../system/files.ts";

const PATIENCE_MS = 2000;
const MAX_EVENT_BYTES = 64 * MIB;

function parseEvent(chunks: Buffer[]): HookEvent {
  const event = parseJsonObject(Buffer.concat(chunks).toString(), "The hook's input");
  if (typeof event.hook_event_name === "string") return event as HookEvent;
  throw new CarryoverError("bad-input", "The hook's input names no event.");
}

/** Answers as soon as one whole event has come, since a host may leave the input open. */
export function readEvent(input: Readable): Promise<HookEvent> {
  const chunks: Buffer[] = [];
  let timer: NodeJS.Timeout;
  return new Promise<HookEvent>((resolve, reject) => {
    const refuse = (message: string): void => reject(new CarryoverError("bad-input", message));
    const attempt = (isFinal: boolean): void => {
      try {
        resolve(parseEvent(chunks));
      } catch (error) {
        if (isFinal) reject(error);
      }
    };
    let bytes = 0;
    timer = setTimeout(refuse, PATIENCE_MS, `No whole event came within ${PATIENCE_MS / 1000} seconds.`);
    input.on("error", reject).on("end", () => attempt(true));
    input.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_EVENT_BYTES) refuse(`The hook's input is over ${MAX_EVENT_BYTES / MIB} MiB.`);
      else if (chunk.subarray(-8).toString().trimEnd().endsWith("}")) attempt(false);
    });
  }).finally(() => {
    clearTimeout(timer);
    input.destroy();
  });
}
