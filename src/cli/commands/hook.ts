import { runHook } from "../../hook/run.ts";
import { checkHostName } from "../../hosts/names.ts";
import { writeRaw } from "../../terminal/output.ts";
import type { Command } from "../command.ts";

export default {
  summary: "Answer one hook event from standard input (run by your agents)",
  usage: "HOST",
  details: "It always exits 0. Failures go to a log, which the overview reports.",
  async runWithoutMemory({ args: [host = ""], options: { directory } }) {
    const answer = await runHook(checkHostName(host), process.stdin, directory ?? process.cwd(), process.env);
    if (answer) writeRaw("stdout", `${JSON.stringify(answer)}\n`);
  },
} satisfies Omit<Command, "run">;
