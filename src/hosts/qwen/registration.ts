import { platform } from "../../system/platform.ts";
import { registerInSettings } from "../gemini/registration.ts";

export const registration = registerInSettings("^(read_file|read_many_files|write_file|edit|notebook_edit)$", {
  // Qwen Code garbles the quotes of a command that it passes to cmd.exe, which is its default shell on Windows.
  hook: platform().hasPosixShell ? {} : { shell: "powershell" },
  // Without this, the model would have to search for the tools before it could use them.
  server: { alwaysLoadTools: true },
});
