import path from "node:path";

/** The extensions that Claude Code has been seen to load. */
const TEXT_EXTENSIONS = new Set(
  `md txt text rst adoc asciidoc org tex latex csv log diff patch lock
  json yaml yml toml xml env ini cfg conf config properties sql graphql gql proto
  html htm css scss sass less js jsx mjs cjs ts tsx mts cts vue svelte astro ejs hbs pug jade
  py pyi pyw rb erb rake go rs java kt kts scala c cc cpp cxx h hpp hxx cs swift php pl pm lua r dart
  ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for
  sh bash zsh fish ps1 bat cmd cmake make makefile gradle sbt`.split(/\s+/),
);

export const hasTextExtension = (file: string): boolean =>
  TEXT_EXTENSIONS.has(path.extname(file).slice(1).toLowerCase());

export const isTextFile = (file: string): boolean => path.extname(file) === "" || hasTextExtension(file);
