import { writeSession } from "../../scripts/sessions/write.mjs";

export { HOST_NAMES } from "../../scripts/sessions/write.mjs";

/**
 * Writes a session of the sandbox's project, and returns it with its `id` and `path`. Strings are the user's and the
 * agent's turns in alternation; scripts/sessions/write.mjs lists the other steps and the options.
 *
 *     addSession(box, ["Which port?", "8080.", { run: "npm test" }], { host: "codex" })
 */
export function addSession(box, steps, options = {}) {
  let said = 0;
  const full = steps.map((step) => (typeof step === "string" ? { [said++ % 2 ? "assistant" : "user"]: step } : step));
  return writeSession(box.home, { cwd: box.cwd, ...options, steps: full });
}
