import { onTestFinished, vi } from "vitest";

/** Makes the library take this machine for another operating system until the test ends. The disk stays as it is. */
export function pretendPlatform(name: NodeJS.Platform): void {
  const spy = vi.spyOn(process, "platform", "get").mockReturnValue(name);
  onTestFinished(() => spy.mockRestore());
}
