import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { isFile } from "../system/files.ts";
import { platform } from "../system/platform.ts";
import { SKIP_WORKING_FOLDER } from "../system/programs.ts";
import { isTerminal } from "../terminal/output.ts";
import { usageError } from "./command.ts";

function runEditor(file: string): void {
  const onWindows = platform().isWindows;
  const editor = process.env.VISUAL || process.env.EDITOR || (isTerminal("stdin") && (onWindows ? "notepad" : "vi"));
  if (!editor) throw usageError("There is no editor to open.", "Set EDITOR.");
  // A path such as C:\Program Files\… is often set without quotes.
  const command = onWindows && path.isAbsolute(editor) && isFile(editor) ? `"${editor}"` : editor;
  // The editor may be a command line such as `code --wait`. The path goes in a variable so the shell never parses it.
  const { status } = spawnSync(`${command} "${onWindows ? "%CARRYOVER_FILE%" : "$CARRYOVER_FILE"}"`, {
    shell: true,
    stdio: "inherit",
    env: { ...process.env, ...(onWindows && SKIP_WORKING_FOLDER), CARRYOVER_FILE: file },
  });
  if (status !== 0)
    throw new CarryoverError("external", `The editor (${editor}) failed, so nothing was saved.`, {
      hint: "Try again, or set VISUAL to another editor.",
    });
}

/** Opens a copy of a file in the user's editor and passes the result to `save`. If saving fails, the copy is kept. */
export async function editInEditor<T>(
  file: { path: string; text: string },
  save: (text: string) => Promise<T>,
): Promise<T> {
  const copy = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "carryover-edit-")), path.basename(file.path));
  const discard = (): void => fs.rmSync(path.dirname(copy), { recursive: true, force: true });
  fs.writeFileSync(copy, file.text);
  try {
    runEditor(copy);
    const saved = await save(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(copy)));
    discard();
    return saved;
  } catch (cause) {
    const error = cause instanceof CarryoverError ? cause : new CarryoverError("unreadable", `${errorMessage(cause)}.`);
    if (fs.existsSync(copy) && fs.readFileSync(copy, "utf8") !== file.text) {
      throw new CarryoverError(error.code, error.message, {
        hint: `${error.hint ?? ""} Your text is kept in ${copy}.`.trim(),
      });
    }
    discard();
    throw error;
  }
}
