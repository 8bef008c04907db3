import { onTestFinished } from "vitest";
import { startUi } from "../../scripts/browser.mjs";

export const noteText = (description, body, { type = "project", modified = new Date().toISOString() } = {}) =>
  `---\ndescription: ${description}\ntype: ${type}\nmodified: ${modified}\n---\n\n${body}\n`;

/** `carryover ui` on a sandbox, until the test ends. */
export async function serve(box, options) {
  const ui = await startUi(box, options);
  onTestFinished(ui.stop);
  return ui;
}
