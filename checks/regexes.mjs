// Fails if a regular expression in src/ takes more than linear time. recheck analyses each one and proposes a slow
// input, which is then timed on Node's own engine. Usage: node checks/regexes.mjs [FILE...]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { runInNewContext } from "node:vm";
import { check } from "recheck";
import { rolldown } from "rolldown";
import { parseAst } from "rolldown/parseAst";

const ROOT = path.resolve(import.meta.dirname, "..");
const CACHE = path.join(ROOT, "node_modules/.cache/recheck.json");
/** A comment that starts with this, on the line above an expression, says why its input is always short or our own. */
const EXEMPTION = "// recheck-ignore: ";
const INPUT_LENGTH = 200_000;
const SLOW_MS = 400;

/** The file and line of each use of an expression, keyed by its flags and source. */
const expressions = new Map();
function add(place, source, flags = "") {
  const key = `${flags.replace(/[gd]/g, "")}/${source}`;
  expressions.set(key, new Set(expressions.get(key)).add(place));
}

function* walkAst(node) {
  if (node?.type) yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === "object") yield* walkAst(child);
}

/**
 * Collects a file's regular expression literals. If the file calls `new RegExp`, returns a version of its code that
 * records each pattern built while the module loads. That version repeats each call at its end, so that calls inside
 * functions are covered too, with a plain word as the placeholder for any local variable.
 */
function instrument(file) {
  const code = fs.readFileSync(file, "utf8");
  const lines = code.split("\n");
  const sourceText = (node) => code.slice(node.start, node.end);
  const attempt = (node) => `orPlaceholder(() => ${sourceText(node)})`;
  let [changed, from, probes] = ["", 0, ""];
  for (const node of walkAst(parseAst(code, { lang: path.extname(file).slice(1) }))) {
    if (!node.regex && node.callee?.name !== "RegExp") continue;
    const line = code.slice(0, node.start).split("\n").length;
    if (lines[line - 2]?.includes(EXEMPTION)) continue;
    const place = `${path.relative(ROOT, file)}:${line}`;
    if (node.regex) {
      add(place, node.regex.pattern, node.regex.flags);
      continue;
    }
    const [source, flags] = node.arguments;
    const quasi = source.quasi ?? source;
    const pieces = quasi.quasis?.map(({ value }, n) => {
      const text = JSON.stringify(source.tag ? value.raw : value.cooked);
      return quasi.expressions[n] ? `${text} + ${attempt(quasi.expressions[n])}` : text;
    });
    probes += `\nnew (recorder("${place}"))(${pieces?.join(" + ") ?? attempt(source)}, ${JSON.stringify(flags?.value)});`;
    changed += `${code.slice(from, node.callee.start)}(recorder("${place}"))`;
    from = node.callee.end;
  }
  // The page's modules only load in a browser.
  return probes && (file.includes(path.join("ui", "page")) ? probes : changed + code.slice(from) + probes);
}

globalThis.recorder = (place) =>
  new Proxy(RegExp, {
    construct(_, parts) {
      const regex = new RegExp(...parts);
      add(place, regex.source, regex.flags);
      return regex;
    },
  });
globalThis.orPlaceholder = (read) => {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReferenceError) return "word";
    throw error;
  }
};

async function collect(files) {
  const instrumented = new Map(files.map((file) => [file, instrument(file)]).filter(([, code]) => code));
  const entry = [...instrumented.keys()].map((file) => `import ${JSON.stringify(file)};`).join("\n");
  const bundle = await rolldown({
    input: "entry",
    platform: "node",
    external: /^[\w@](?!ntry$|:)/,
    treeshake: { moduleSideEffects: (id) => id === "entry" || instrumented.has(id) },
    logLevel: "silent",
    plugins: [
      {
        resolveId: (id) => (id === "entry" ? id : null),
        load: (id) => (id === "entry" ? entry : instrumented.get(id)),
      },
    ],
  });
  const dir = fs.mkdtempSync(path.join(path.dirname(CACHE), "regexes-"));
  await bundle.write({ dir, entryFileNames: "entry.mjs", chunkFileNames: "[name]-[hash].mjs" });
  await import(path.join(dir, "entry.mjs")).finally(() => fs.rmSync(dir, { recursive: true }));
}

/** Whether recheck's input is slow on this engine, and four times as long an input is far more than four times slower. */
function isConfirmed(regex, { pumps, suffix }) {
  const time = (length) => {
    const text = pumps.map(({ prefix, pump }) => prefix + pump.repeat(length / pumps.length / pump.length)).join("");
    const before = process.cpuUsage();
    runInNewContext("regex.test(text)", { regex, text: text + suffix }, { timeout: 5 * SLOW_MS });
    return process.cpuUsage(before).user / 1000;
  };
  try {
    const short = time(INPUT_LENGTH / 4);
    return short > SLOW_MS || time(INPUT_LENGTH) > Math.max(SLOW_MS, 8 * short);
  } catch {
    return true; // It timed out, or ran out of stack.
  }
}

async function checkExpression(source, flags) {
  const { status, attack, complexity } = await check(source, flags, { timeout: 8000, randomSeed: 1, maxIteration: 3 });
  if (status !== "vulnerable") return { status };
  if (!isConfirmed(new RegExp(source, flags), attack)) return { status: "safe" };
  return { status: "slow", reason: `${complexity.summary} on ${attack.pattern}` };
}

fs.mkdirSync(path.dirname(CACHE), { recursive: true });
const named = process.argv.slice(2);
const listed = execFileSync("git", ["ls-files", "-co", "--exclude-standard", ...(named.length ? named : ["src"])], {
  cwd: ROOT,
});
await collect(
  String(listed)
    .split("\n")
    .map((file) => path.join(ROOT, file))
    .filter((file) => /\.tsx?$/.test(file) && fs.existsSync(file)),
);

const verdicts = fs.existsSync(CACHE) ? JSON.parse(fs.readFileSync(CACHE, "utf8")) : {};
const counts = { safe: 0, slow: 0, unknown: 0 };
for (const [key, places] of expressions) {
  const [flags, source] = [key.slice(0, key.indexOf("/")), key.slice(key.indexOf("/") + 1)];
  if (!verdicts[key]) {
    // Without an unbounded repetition or a repeated group, the work at each position is small.
    verdicts[key] = /[*+]|,\}|\)\{/.test(source) ? await checkExpression(source, flags) : { status: "safe" };
    fs.writeFileSync(CACHE, JSON.stringify(verdicts));
  }
  const { status, reason = "recheck reached no verdict" } = verdicts[key];
  counts[status]++;
  if (status !== "safe") console.log(`${[...places].join(", ")}: /${source.slice(0, 200)}/${flags}\n  ${reason}`);
}
console.log(
  `${expressions.size} expressions: ${counts.safe} linear, ${counts.slow} slow, ${counts.unknown} undecided.`,
);
process.exit(counts.slow > 0 ? 1 : 0);
