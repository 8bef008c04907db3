import { onTestFinished, vi } from "vitest";
import { openDatabase } from "../../src/system/sqlite.ts";

/**
 * Makes the library take this machine for another operating system, until the test ends or calls the returned function.
 * The disk stays as it is.
 */
export function pretendPlatform(name: NodeJS.Platform): () => void {
  // SQLite's native driver is loaded once, and must be the one for the real system.
  openDatabase(":memory:").close();
  const spy = vi.spyOn(process, "platform", "get").mockReturnValue(name);
  const restore = () => spy.mockRestore();
  onTestFinished(restore);
  return restore;
}
