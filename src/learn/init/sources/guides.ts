// Reads the commands that a README or a contributors' guide gives for the toolchain at the top of the repository.
import path from "node:path";
import type { Repository } from "../repository.ts";
import { commandsInScript } from "../shell-script.ts";
import type { CommandSource, Reference } from "../source.ts";

/**
 * A guide also shows commands for its readers' own projects, so only these count, and only beside their manifest. CMake
 * is not among them, because its build needs the step before it.
 */
const TOOLCHAINS: [command: RegExp, manifest: RegExp][] = [
  [/^cargo (build|test|nextest run)\b/, /^Cargo\.toml$/],
  [/^go (build|test)\b/, /^go\.mod$/],
  [/^\.\/gradlew /, /^gradlew$/],
  [/^\.\/mvnw /, /^mvnw$/],
  [/^mvn /, /^pom\.xml$/],
  [/^sbt /, /^build\.sbt$/],
  [/^((uv|poetry|pdm) run |python3? -m )?pytest\b/, /^(pyproject\.toml|setup\.py|pytest\.ini)$/],
  [/^dotnet (build|test)\b/, /\.(slnx?|[cf]sproj)$/],
  [/^(bundle exec )?(rspec|rake test|(bin\/)?rails test)\b/, /^Gemfile$/],
];
const GUIDE = /^(readme|contributing)\.md$/i;
/** The whole heading must match, since "Building a query" is about using the project. */
const HEADINGS = {
  Build:
    /^\W{0,9}(how to )?(build(ing)?|compil(e|ing|ation))( (it|locally|instructions|from source|the project|(and|&) (run|test|install)(ning|ing)?))?$/i,
  Test: /^\W{0,9}((how to )?run(ning)? (the )?)?(unit )?test(s|ing)$/i,
};
const MAX_HEADING_CHARS = 40;
const FENCE = /^ *```+ *(\w*)/;
const SHELL = /^(|sh|bash|zsh|shell|console|powershell|pwsh)$/;

/** Returns the headings, and the shell code blocks without their prompts. */
function readGuide(repository: Repository, name: string): Record<"headings" | "scripts", string[]> {
  const [headings, blocks] = [[] as string[], [] as { language: string; lines: string[] }[]];
  let isOpen = false;
  for (const line of (repository.text(name) ?? "").split("\n")) {
    const language = FENCE.exec(line)?.[1];
    if (language !== undefined) isOpen = !isOpen;
    if (isOpen && language !== undefined) blocks.push({ language, lines: [] });
    else if (isOpen) blocks.at(-1)?.lines.push(line.replace(/^ *\$ /, ""));
    else if (/^#{1,6} /.test(line)) headings.push(line.replace(/^#+/, "").trim());
  }
  return { headings, scripts: blocks.flatMap(({ language, lines }) => (SHELL.test(language) ? lines.join("\n") : [])) };
}

/** Finds the first section on building the project, and the first on testing it. */
export const findGuideSections = (repository: Repository): Reference[] =>
  (["Build", "Test"] as const).flatMap((job) =>
    repository
      .files(GUIDE)
      .flatMap((from) => readGuide(repository, from).headings.map((heading) => ({ job, heading, from })))
      .filter(({ heading }) => heading.length <= MAX_HEADING_CHARS && HEADINGS[job].test(heading))
      .slice(0, 1),
  );

export const guides: CommandSource = (repository) => {
  const toolchains = TOOLCHAINS.filter(([, manifest]) => repository.has(manifest));
  const folder = path.basename(repository.workspace.root);
  /** An example may name a file or a test that stands for any other, so a path has to be there. */
  const isReal = (word: string): boolean =>
    !/[/\\]|::|\.(py|rb|go|slnx?|[cf]sproj)$/.test(word) || repository.exists(word.replace(/\/\.\.\.$/, ""));
  return repository.files(GUIDE).flatMap((from) => {
    const scripts = readGuide(repository, from).scripts.map((script) =>
      script
        .split("\n")
        .filter((line) => line.trim().replace(/\/$/, "") !== `cd ${folder}`)
        .join("\n"),
    );
    // The blocks of a guide are run in one shell, so after a change of folder none of them is for the top.
    const moved = scripts.findIndex((script) => /\bcd /.test(script));
    return scripts
      .slice(0, moved < 0 ? undefined : moved + 1)
      .flatMap((script) => commandsInScript(script, from))
      .filter(({ run }) => toolchains.some(([command]) => command.test(run)) && run.split(" ").every(isReal));
  });
};
