import { CarryoverError, errorCode, errorMessage } from "../../system/errors.ts";
import { platform } from "../../system/platform.ts";

const DISK_FULL = ["ENOSPC", "EDQUOT", "SQLITE_FULL"];
const REASONS: Record<string, string> = {
  SQLITE_FULL: "no space left on device",
  SQLITE_IOERR_WRITE: "a quota or a limit on file size was reached, or the disk failed",
};

/** Runs `work`, and reports any failure as an error in writing `file`. */
export function tryWrite<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof CarryoverError) throw cause;
    const code = errorCode(cause) ?? "";
    const reason = REASONS[code] ?? errorMessage(cause);
    const check = `Check that it can be written${platform().isWindows ? " and that no program has it open" : ""}`;
    const step = DISK_FULL.includes(code) ? "Free some space" : check;
    throw new CarryoverError("unwritable", `Cannot write ${file}: ${reason}.`, {
      hint: `Nothing was changed. ${step}, and try again.`,
      cause,
    });
  }
}
