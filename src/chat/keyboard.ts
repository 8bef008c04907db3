// Reads prompts and answers from a terminal or a pipe.
import readline from "node:readline";
import { isTerminal, sanitizeForTerminal, stripStyles } from "../terminal/output.ts";

const KEPT_PROMPTS = 500;
/** Lines that arrive within this time of each other were pasted, and are one prompt. */
const PASTE_MS = 15;

export interface Keyboard {
  /** The next prompt, or undefined at the end of input. */
  prompt(): Promise<string | undefined>;
  /** Returns "" if the user cancels. On a terminal, text typed before the question never counts as the answer. */
  ask(question: string): Promise<string>;
  close(): void;
}

const oneLine = (text: string): string => sanitizeForTerminal(stripStyles(text)).replace(/(?<!\s)\s*\n\s*/g, " ");

/** `onInterrupt` is called on Ctrl-C, and returns whether there was anything to interrupt. */
export function openKeyboard(earlierPrompts: string[], onInterrupt: () => boolean): Keyboard {
  const terminal = isTerminal("stdin") && isTerminal("stderr");
  const pastPrompts = earlierPrompts.slice(0, KEPT_PROMPTS).map(oneLine);
  const history = [...pastPrompts];
  const reader = readline.createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal,
    history,
    historySize: KEPT_PROMPTS,
    crlfDelay: Infinity,
    prompt: "",
  });
  const [typedAhead, pasted]: [string[], string[]] = [[], []];
  let resolveLine: ((line: string | undefined) => void) | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  function deliver(line: string | undefined): void {
    const resolve = resolveLine;
    resolveLine = undefined;
    if (!isClosed) reader.setPrompt("");
    if (resolve) resolve(line);
    else if (line !== undefined) typedAhead.push(line);
  }

  function flush(): void {
    clearTimeout(timer);
    // A paste that ends in mid-line waits for Enter.
    if (pasted.length > 0 && (isClosed || !reader.line)) deliver(pasted.splice(0).join("\n"));
  }

  /** Discards the text that is being typed, and returns whether there was any. */
  function dropUnsent(): boolean {
    if (pasted.splice(0).length === 0 && !reader.line) return false;
    for (const name of ["e", "u"]) reader.write(null, { ctrl: true, name });
    return true;
  }

  function readLine(label: string, usesTypedAhead: boolean): Promise<string | undefined> {
    if (usesTypedAhead && typedAhead.length > 0) return Promise.resolve(typedAhead.shift());
    if (isClosed) return Promise.resolve(undefined);
    if (!usesTypedAhead) dropUnsent();
    history.splice(0, history.length, ...pastPrompts);
    if (terminal) {
      reader.setPrompt(label);
      reader.prompt(true);
    }
    return new Promise((resolve) => {
      resolveLine = resolve;
    });
  }

  reader.on("line", (line) => {
    if (!terminal) return deliver(line);
    pasted.push(line);
    clearTimeout(timer);
    timer = setTimeout(flush, PASTE_MS);
  });
  reader.on("close", () => {
    isClosed = true;
    flush();
    deliver(undefined);
  });
  reader.on("SIGINT", () => {
    const hadText = dropUnsent();
    if (!onInterrupt()) return hadText || reader.close();
    if (resolveLine) process.stderr.write("\n");
    return deliver(undefined);
  });
  // With no terminal, Ctrl-C comes as a signal, and ends the input too.
  if (!terminal) {
    process.once("SIGINT", () => {
      typedAhead.length = 0;
      onInterrupt();
      reader.close();
    });
  }

  return {
    async prompt() {
      const line = await readLine("> ", true);
      if (line?.trim() && oneLine(line) !== pastPrompts[0]) pastPrompts.unshift(oneLine(line));
      if (line === undefined && terminal) process.stderr.write("\n");
      return line;
    },
    async ask(question) {
      if (!terminal) process.stderr.write(`${oneLine(question)}\n`);
      return (await readLine(`${oneLine(question)} `, !terminal))?.trim() ?? "";
    },
    close: () => reader.close(),
  };
}
