import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

async function draftOf(files) {
  const box = sandbox(Object.fromEntries(Object.entries(files).map(([name, text]) => [`repo/${name}`, text])));
  return (await box.open()).init({ dryRun: true });
}
const runsOf = async (files) => (await draftOf(files)).commands.map(({ run }) => run);
const workflow = (run) => ({ ".github/workflows/a.yml": `jobs:\n  a:\n    steps:\n      - run: ${run}\n` });
const block = (script) => `\`\`\`sh\n${script}\n\`\`\`\n`;

test("keeps a toolchain's defaults apart from what the repository states", async () => {
  const { text } = await draftOf({ "Cargo.toml": "", ...workflow("cargo test") });
  expect(text).toBe(
    "# repo\n\n## Commands\n\n- `cargo test`\n\n## Toolchain defaults, not checked for this project\n\n- For `Cargo.toml`: `cargo build`\n",
  );
});

test.each([
  { "go.mod": "", Dockerfile: "RUN go build -tags pure ." },
  { "go.mod": "", "web/package.json": {} },
  { "Cargo.toml": "", "build.sh": "cargo build --features $BOARD" },
  { "Cargo.toml": "", ".cargo/config.toml": '[build]\ntarget = "thumbv7em-none-eabi"\n' },
  { "pyproject.toml": "[tool.pdm.build]\n" },
])("assumes no command against the evidence of %j", async (files) => {
  expect(await runsOf(files)).toEqual([]);
});

test("takes a guide's commands only for the top folder's toolchain, and only if their paths exist", async () => {
  const readme = [
    block("git clone x\ncd repo\n$ dotnet build Shop.sln"),
    block("dotnet test tests/YourTests.csproj\ncargo test"),
    block("cd samples"),
    block("dotnet test"),
  ].join("\n");
  expect(await runsOf({ "Shop.sln": "", "README.md": readme })).toEqual(["dotnet build Shop.sln"]);
});

test("a guide's command replaces a default, and gives way to a target", async () => {
  const files = {
    "Cargo.toml": "",
    "README.md": block("cargo build --release\ncargo test --lib"),
    Makefile: "test:\n",
  };
  expect(await runsOf(files)).toEqual(["cargo build --release", "make test"]);
});

test.each([
  ["bun install", "bun"],
  ["npm install --global bun", "yarn"],
])("if CI runs %j, the package manager beside a yarn.lock is %s", async (run, manager) => {
  expect(await runsOf({ "package.json": { name: "kiln" }, "yarn.lock": "", ...workflow(run) })).toEqual([
    `${manager} install`,
  ]);
});

test("gives no single step of a guide's CMake build", async () => {
  const draft = await draftOf({
    "CMakeLists.txt": "",
    "README.md": `## Build\n${block("cmake -B out\ncmake --build out")}`,
  });
  expect(draft).toMatchObject({ commands: [], references: [{ heading: "Build" }] });
});

test("lists Composer's scripts", async () => {
  const scripts = { test: "phpunit", check: ["@test"], "post-install-cmd": "a" };
  expect(await runsOf({ "composer.json": { scripts } })).toEqual(["composer test", "composer run-script check"]);
});

test("quotes a README's opening line that does not define the project", async () => {
  const { text } = await draftOf({ "README.md": "# Kiln\n\nHotter than the rest.\n" });
  expect(text).toBe("# Kiln\n\nThe README opens with:\n\n> Hotter than the rest.\n");
});

test("takes no description from a manifest that is named for another project", async () => {
  const description = "The skeleton application for a framework.";
  expect((await draftOf({ "composer.json": { name: "frame/work", description } })).purpose).toBeUndefined();
  expect((await draftOf({ "composer.json": { name: "frame/repo", description } })).purpose).toBe(description);
});

test("takes neither a README nor a retired rule for a rule", async () => {
  const files = { ".cursor/rules/README.md": "About these rules.", ".cursor/rules/a.mdc": "# DEPRECATED: see b\n" };
  expect((await draftOf(files)).otherRules).toEqual([]);
});

test("refers to a guide's section on building instead of assuming commands", async () => {
  const draftWith = (heading) => draftOf({ "Cargo.toml": "", "README.md": `## ${heading}\n\nSet DATABASE_URL.\n` });
  expect((await draftWith("Building")).text).toBe(
    '# repo\n\n## On building and testing, see\n\n- "Building" in `README.md`\n',
  );
  expect(await draftWith("Building a query")).toMatchObject({ references: [], commands: { length: 2 } });
});

test("takes no title from a README that has nothing else", async () => {
  expect((await draftOf({ "README.md": "# starter\n" })).name).toBe("repo");
});

test("refers to a workflow that builds in a way of its own instead of assuming commands", async () => {
  const ci = "jobs:\n  a:\n    steps:\n      - run: ./gradlew build -PrepoUser=$USER\n";
  const { text } = await draftOf({ "build.gradle": "", gradlew: "", ".gitlab-ci.yml": ci });
  expect(text).toBe("# repo\n\n## On building and testing, see\n\n- `.gitlab-ci.yml`\n");
});

test("takes no title from a link", async () => {
  expect((await draftOf({ "README.md": "# [kiln.example](https://kiln.example)\n\nA shop for potters." })).name).toBe(
    "repo",
  );
});

test("takes CI's Maven build for a build, and refers to no workflow that does something else", async () => {
  const { ci } = await draftOf({ "pom.xml": "", ...workflow("mvn -B clean install") });
  expect(ci).toMatchObject([{ job: "Build", run: "mvn -B clean install" }]);
  expect((await draftOf({ "pom.xml": "", ...workflow("mvn javadoc:javadoc") })).references).toEqual([]);
});

test("has nothing to install for an empty package.json", async () => {
  expect(await runsOf({ "package.json": {}, "package-lock.json": {} })).toEqual([]);
});

test.each([
  ["failure()", []],
  ["steps.unit.outcome != 'success'", []],
  ["success() || failure()", ["cargo test --verbose"]],
])("a CI step with the condition %s gives %j", async (condition, runs) => {
  const { ci } = await draftOf(workflow(`cargo test --verbose\n        if: ${condition}`));
  expect(ci.map(({ run }) => run)).toEqual(runs);
});

test("lists a CI command only if the paths that it names are in the checkout", async () => {
  const files = workflow("linkcheck check site/html");
  expect((await draftOf(files)).ci).toEqual([]);
  expect((await draftOf({ ...files, "site/html/a.html": "" })).ci).toMatchObject([
    { run: "linkcheck check site/html" },
  ]);
});

test("npm ci with options is not a check", async () => {
  expect((await draftOf(workflow("npm ci --ignore-scripts"))).ci).toEqual([]);
});
