import type { Readable } from "node:stream";
import { CarryoverError } from "../system/errors.ts";
import { type JsonObject, MIB, parseJsonObject } from "../system/files.ts";

const PATIENCE_MS = 2000;
const MAX_EVENT_BYTES = 64 * MIB;

/** Answers as soon as one whole event has come, since a host may leave the input open. */
export function readEvent(input: Readable): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  let timer: NodeJS.Timeout;
  return new Promise<JsonObject>((resolve, reject) => {
    const refuse = (message: string): void => reject(new CarryoverError("bad-input", message));
    const attempt = (isFinal: boolean): void => {
      try {
        resolve(parseJsonObject(Buffer.concat(chunks).toString(), "The hook's input"));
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
