import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { platform } from "../system/platform.ts";
import { runOnFile } from "../system/shells.ts";
import { isTerminal } from "../terminal/output.ts";
import { usageError } from "./command.ts";

function runEditor(file: string): void {
  const editor = process.env.VISUAL || process.env.EDITOR || (isTerminal("stdin") && platform().defaultEditor);
  if (!editor) throw usageError("There is no editor to open.", "Set EDITOR.");
  if (!runOnFile(editor, file, process.env))
    throw new CarryoverError("external", `The editor (${editor}) failed, so nothing was saved.`, {
      hint: "Try again, or set VISUAL to another editor.",
    });
}

/** Opens a copy of a file in the user's editor and passes the result to `save`. If saving fails, the copy is kept. */
export async function editInEditor<T>(
  file: { path: string; text: string },
  save: (text: string) => Promise<T>,
): Promise<T> {
  // An editor that is a batch file may drop these characters, and would then save the text in another file.
  const name = path.basename(file.path).replace(/[%!^]/g, "_");
  const copy = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "carryover-edit-")), name);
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
