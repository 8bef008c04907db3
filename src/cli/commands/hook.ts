import { runHook } from "../../hook/run.ts";
import { checkHostName } from "../../hosts/names.ts";
import { writeRaw } from "../../terminal/output.ts";
import { command } from "../command.ts";

export default command({
  summary: "Answer one hook event on standard input (hosts run this)",
  usage: "HOST",
  details: "It always exits 0. Failures go to a log, which the overview reports.",
  async run({ args: [host = ""], options: { directory } }) {
    const answer = await runHook(checkHostName(host), {
      input: process.stdin,
      cwd: directory ?? process.cwd(),
      env: process.env,
    });
    if (answer) writeRaw("stdout", `${JSON.stringify(answer)}\n`);
  },
});
