// The words by which a heading says what its section is about.
import { wordSet } from "../../text/patterns.ts";

/** These say that a section is guidance. */
export const GUIDANCE = wordSet(`
  convention conventions guideline guidelines guidance guide standard standards style styles rule rules pattern patterns
  practice practices principles idioms gotchas pitfalls tips notes specifics specific writing quality naming formatting usage
  idiomatic`);

/** These do not narrow down what a section is about. */
const FILLER = wordSet(`
  a the and for in of on with to when working editing code coding best key core general common important critical project
  development dev file files folder directory package module app application layer language details technical
  implementation architecture architectural high level design only instructions repository repo reference other`);

export const COMPONENTS = ["tsx", "jsx", "vue", "svelte", "astro"];
/** A user interface may also be written in these. */
export const OTHER_UI = ["dart", "swift", "kt", "xaml", "axaml", "razor", "qml"];
const STYLED = ["css", "scss", "sass", "less", ...COMPONENTS, "html", "erb", "heex"];
/** The extensions of each kind of file that a heading may name. Scripts are embedded in some components. */
export const FILE_TYPES = new Map(
  Object.entries({
    typescript: ["ts", "tsx", "mts", "cts", "vue", "svelte", "astro"],
    javascript: ["js", "jsx", "mjs", "cjs", "ts", "tsx", "vue", "svelte", "astro"],
    react: ["tsx", "jsx", "ts", "js"],
    vue: ["vue", "ts", "js"],
    svelte: ["svelte", "ts", "js"],
    python: ["py", "pyi"],
    go: ["go"],
    golang: ["go"],
    rust: ["rs"],
    ruby: ["rb", "rake", "erb"],
    php: ["php"],
    java: ["java"],
    kotlin: ["kt", "kts"],
    scala: ["scala"],
    swift: ["swift"],
    swiftui: ["swift"],
    dart: ["dart"],
    flutter: ["dart"],
    elixir: ["ex", "exs", "heex"],
    haskell: ["hs"],
    lua: ["lua"],
    zig: ["zig"],
    "c#": ["cs", "razor", "cshtml"],
    "c++": ["cpp", "cc", "cxx", "h", "hpp", "hh"],
    css: STYLED,
    tailwind: STYLED,
    tailwindcss: STYLED,
    scss: ["scss", "vue", "svelte"],
    shell: ["sh", "bash", "zsh"],
    bash: ["sh", "bash"],
    powershell: ["ps1", "psm1"],
    markdown: ["md", "mdx"],
    terraform: ["tf", "tfvars"],
    protobuf: ["proto"],
    solidity: ["sol"],
  }),
);

/** The parts that a project is often divided into, with the names that their folders have. */
export const AREAS = new Map(
  Object.entries({
    frontend: ["frontend", "web", "webapp", "client", "ui", "webui"],
    backend: ["backend", "server", "api"],
    mobile: ["mobile"],
    desktop: ["desktop"],
    android: ["android"],
    ios: ["ios"],
    website: ["website", "site"],
  }),
);

/** Advice on one of these is for the code in its folder. Advice on `logging` or `auth` is also for the code that calls it. */
export const SELF_CONTAINED = wordSet(`
  api routes handlers controllers resolvers components views pages screens widgets templates cli jobs workers scripts
  examples benchmarks e2e infra`);

export const TESTS = wordSet("test tests testing");
export const TEST_PATTERNS = [
  ...["test", "tests", "__tests__", "spec", "e2e"].map((folder) => `**/${folder}/**/*`),
  ...["*.test.*", "*.spec.*", "*_test.*", "test_*.py", "conftest.py"].map((name) => `**/${name}`),
  // Patterns ignore case, so `*Tests.*` would also match a script such as `run-tests.js`.
  ...["cs", "swift", "java", "kt"].map((extension) => `**/*Tests.${extension}`),
];

/** Lists the words of a heading in lower case, without its numbering. */
export const headingWords = (heading: string): string[] =>
  heading
    .toLowerCase()
    .replace(/\b(front|back)[- ]end/g, "$1end")
    .replace(/\.js\b/g, "")
    .match(/\p{L}[\p{L}\d]*[#+]{0,2}/gu) ?? [];

export const isPlainWord = (word: string): boolean => GUIDANCE.has(word) || FILLER.has(word);
