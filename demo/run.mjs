// A tour of the real command line, on a sample project in a scratch home. It runs the files in steps/ in order.
import fs from "node:fs";
import { openSample } from "./sample.mjs";

const colour = process.stdout.isTTY && !process.env.NO_COLOR;
const bold = (text) => (colour ? `\x1b[1m${text}\x1b[22m` : text);
const quoted = (arg) => (/^[\w./:=@-]+$/.test(arg) ? arg : JSON.stringify(arg));
const sample = openSample();

const tour = {
  ...sample,
  say: (text) => console.log(`\n${bold(`# ${text}`)}`),
  /** Shows a command and runs it. `status` is the exit code that it should give. */
  show(args, { status = 0, ...options } = {}) {
    console.log(`\n${bold(`$ ${["carryover", ...args.map(quoted)].join(" ")}`)}`);
    const run = sample.run(args, { ...options, env: { FORCE_COLOR: colour ? "1" : "0", ...options.env } });
    process.stdout.write(run.stderr + run.stdout);
    if (run.status !== status) throw new Error(`It exited with ${run.status}.`);
    return run;
  },
};

try {
  for (const step of fs.readdirSync(new URL("steps", import.meta.url)).sort()) {
    await (await import(`./steps/${step}`)).default(tour);
  }
} finally {
  sample.remove();
}
