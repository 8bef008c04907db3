// Reads hosts' settings files, which are JSON with comments.
import { readTextOrEmpty } from "../system/files.ts";

/** Returns undefined unless the text matches `matters`, since loading the parser slows a hook down. */
export const parseSettingsIfAny = async (text: string, matters: RegExp): Promise<unknown> =>
  matters.test(text) ? (await import("jsonc-parser")).parse(text.trimStart()) : undefined;

export const readSettingsIfAny = (file: string, matters: RegExp): Promise<unknown> =>
  parseSettingsIfAny(readTextOrEmpty(file), matters);
