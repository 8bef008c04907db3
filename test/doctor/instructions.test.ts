import { describe, expect, test } from "vitest";
import { ignoresCase } from "../support/disk.ts";
import { sandbox } from "../support/sandbox.ts";
import { codesIn, findingsIn, memoryOf, TOKEN } from "./support.ts";

const claude = (text) => ({ "repo/CLAUDE.md": text });
const rule = (head, name = "api.md") => ({ [`repo/.claude/rules/${name}`]: `${head}\nValidate input.\n` });
const lines = (n, word = "Line") => Array.from({ length: n }, (_, i) => `${word} ${i}\n`).join("");
const chain = (hops) => ({
  ...claude("@d1.md"),
  ...Object.fromEntries(
    Array.from({ length: hops }, (_, i) => [`repo/d${i + 1}.md`, i + 1 < hops ? `@d${i + 2}.md` : "End."]),
  ),
});

/** On a disk that ignores case these files load, and get the warning `letter-case`. */
const onExactCase = (...trees) => (ignoresCase ? [] : trees);

const CASES = {
  "broken-import": {
    fires: [
      claude("@docs/setup.md"),
      claude("\uFEFF# Kiln\r\n\r\n- See @./docs/setup.md, then build.\r\n"),
      claude("**@docs/setup.md**"),
      claude("@~/.claude/mine.md"),
      claude("@docs/set\\ up.md"),
      claude("Read @src/api/ first."),
      { ...claude("@logo.png"), "repo/logo.png": "x" },
      { "repo/src/CLAUDE.md": "@docs/style.md" },
      { "home/.claude/CLAUDE.md": "@gone.md" },
      { "repo/src/CLAUDE.md": "@~/.claude/mine.md" },
      { "repo/claude/CLAUDE.md": "@gone.md" },
      chain(5),
      claude("See @README for an overview."),
      claude("Follow @docs/style when naming."),
      claude("@docs/setup"),
    ],
    quiet: [
      claude("@docs/style.md"),
      claude("- Write `see @docs/old.md here` to import."),
      claude("Ask @docs about it."),
      claude("Charts come from @acme/chart.js now."),
      claude("<!-- @docs/old.md -->\nHello."),
      claude("Follow @docs/style.md."),
      claude("Mark it @TODO, and ask @docs/writers or @acme/reviewers.\n\n@acme/owners"),
      chain(4),
    ],
  },
  "never-loaded": {
    fires: [
      ...onExactCase(
        { "repo/claude.md": "Hello." },
        { "repo/src/api/Claude.md": "Hello." },
        { "memory/memory.md": "Hello." },
      ),
      { "repo/CLUADE.md": "Hello." },
      { "repo/.claude/CLAUDE": "Hello." },
      { "repo/.claude/CLAUDE.local.md": "Hello." },
      rule("", "api.mdc"),
      { "repo/.claude/rule/api.md": "Hello." },
      claude("x".repeat(4 * 1024 * 1024 + 1)),
      claude(Buffer.from("\uFEFFHello.", "utf16le")),
    ],
    quiet: [
      ...onExactCase({ "repo/docs/claude.md": "About Claude." }, { "repo/src/agents.md": "About agents." }),
      claude(""),
    ],
  },
  "rule-syntax": {
    fires: [
      rule('---\nglobs: ["src/**"]\n---'),
      rule("---\r\napplyTo: '**/*.ts'\r\n---"),
      rule("---\nglobs: *.ts\nalwaysApply: false\n---"),
      rule("---\npath: src/**\n---"),
      rule("---\npaths: [src/**\n---"),
      rule('---\npaths: ["src/**", "docs/**"\n---'),
      rule('---\npaths:\n  - "src/**\n  - [x\n---'),
      rule('\n---\npaths: ["src/**"]\n---'),
      rule('---\npaths: ["src/**"]'),
    ],
    quiet: [rule('---\npaths: ["src/**"]\nglobs: ["src/**"]\n---'), rule('---\napplyTo: "**/*"\n---'), rule("# API")],
  },
  "bad-settings": {
    fires: [
      { "repo/.claude/settings.json": '{ "model": "x", }' },
      { "home/.claude/settings.json": "// mine\n{}" },
      { "repo/.claude/settings.local.json": { autoMemoryEnabled: "no" } },
      { "home/.claude/settings.json": { autoMemoryDirectory: "notes" } },
    ],
    quiet: [{ "repo/.claude/settings.json": '\uFEFF{ "somethingNew": 1 }' }],
  },
  secret: {
    fires: [
      claude(`Deploy with ${TOKEN}.`),
      claude("Hello.\n\n<!-- postgres://app:Tq7-made-up@db.example/shop -->"),
      memoryOf({ deploy: `How to deploy\n\nWith ${TOKEN}` }),
      { "memory/MEMORY.md": `Token: ${TOKEN}` },
      claude("The password is `TqVxMbKwRz`."),
      claude("DB_PASSWORD=marblekiln"),
      claude("DB_PASSWORD=kiln_prod"),
      claude("API_KEY=TqVxMbKwRzJf"),
      claude("API_KEY=q7vx2mbk9wrz4jf"),
      claude("DB_PASSWORD=dev_Tq7VxMb2KwRz"),
      { "repo/testdata/shop/CLAUDE.md": `Deploy with ${TOKEN}.` },
    ],
    quiet: [
      claude("Set GITHUB_TOKEN=$TOKEN, and use postgres://app:<password>@localhost/shop."),
      claude("Locally, `DB_PASSWORD=postgres`."),
      claude("PGPASSWORD=kiln_dev psql\n\nDB_PASSWORD=testpass123\n\nADMIN_PASSWORD=test-kiln-owner-12"),
      claude("const apiKey = 'sk-live-xxxxxx'\nconst password = 'yourpassword1'"),
      claude("Pass `*shared.Settings` to each view."),
      claude('encryption_key="q7Vx2mBk9wRz4jFt8LpQ",  # test key'),
      claude("The password: qa.qaPlace/reports/{epic}.{story}-risk-{YYYYMMDD}.md"),
      claude("Then pass `retry_count=300` to it."),
      claude("| `KILNQ_QUEUE_KEY` | `kilnq:jobs` | The Redis key |"),
      claude("Name it `<key>_<JJJJMMTT>.zip`."),
      claude("## Hesap (şifre değişikliği)"),
      claude("Each admin |\n\nBoth use `EdgeSSLProxyDNS` for a token, and `gap-x/y/sm/xl`."),
    ],
  },
  "local-not-ignored": {
    fires: [{ "repo/CLAUDE.local.md": "Mine." }, { "repo/src/CLAUDE.local.md": "Mine." }],
    quiet: [
      { "repo/CLAUDE.local.md": "Mine.", "repo/.gitignore": "*.local.md\n" },
      { "repo/CLAUDE.local.md": "Mine.", "home/.config/git/ignore": "CLAUDE.local.md\n" },
      { "CLAUDE.local.md": "Above the repository." },
    ],
  },
  "too-long": {
    fires: [
      claude(lines(201)),
      { ...claude(`@more.md\n${lines(100)}`), "repo/more.md": lines(101, "More") },
      { "repo/templates/CLAUDE.md": lines(201) },
    ],
    quiet: [
      { "repo/templates/shop/CLAUDE.md": lines(201) },
      claude(lines(200)),
      claude(`<!--\n${lines(300)}-->\nHello.`),
    ],
  },
  "imported-rule": {
    fires: [{ ...rule('---\npaths: ["src/**"]\n---'), ...claude("See @.claude/rules/api.md.") }],
    quiet: [
      { ...rule('---\npaths: ["src/**"]\n---'), ...claude("See `@.claude/rules/api.md`.") },
      { ...rule(""), ...claude("@.claude/rules/api.md") },
      { ...claude("@docs/api.md"), "repo/docs/api.md": '---\npaths: ["src/**"]\n---\nHello.' },
    ],
  },
  "blocked-import": {
    fires: [{ ...claude("@../team.md"), "team.md": "Hello." }],
    quiet: [{ "home/.claude/CLAUDE.md": "@~/team.md", "home/team.md": "Hello." }],
  },
  "shadowed-agents-file": {
    fires: [
      { ...claude("See AGENTS.md."), "repo/AGENTS.md": "Prices are cents." },
      { ...claude("Hello."), "repo/AGENTS.md": "Guidance for Codex and other agents.\nPrices are cents." },
    ],
    quiet: [
      ...[
        "<!-- Do not edit. Source: CLAUDE.md -->",
        "Distilled from `CLAUDE.md`.",
        "You are Codex.",
        "Codex-specific notes:",
        "Guidance and memory for Codex CLI.",
      ].map((opening) => ({
        ...claude("Hello."),
        "repo/AGENTS.md": `${opening}\n\nPrices are cents.\nTaxes too.\nRound half up.\nNo floats.`,
      })),
      { ...claude("@AGENTS.md"), "repo/AGENTS.md": "Prices are cents." },
      { ...claude("# Claude\nPrices are cents."), "repo/AGENTS.md": "# Agents\nPrices are cents." },
      { ...claude("Prices are cents."), "repo/AGENTS.md": "Read CLAUDE.md." },
      { ...claude("Hello."), "repo/src/AGENTS.md": "Follow the main [AGENTS.md](../AGENTS.md)." },
      { ...claude("For the hosted build, read `src/AGENTS.md`."), "repo/src/AGENTS.md": "Prices are cents." },
      {
        ...claude("Hello."),
        "repo/AGENTS.md": "See CLAUDE.md,\nwhich has it all.\n\nThen read src/CLAUDE.md\nif you work there.",
      },
      ...[
        { "repo/src/package.json": { files: ["AGENTS.md"] } },
        { "repo/Directory.Build.props": '<None Include="AGENTS.md" />' },
      ].map((manifest) => ({ ...claude("Hello."), ...manifest, "repo/src/AGENTS.md": "Call `price()` to get cents." })),
      ...["Kiln.Template/content", ".roo/rules-code", "assets", "testdata/shop", "skills/charts"].map((dir) => ({
        ...claude("Hello."),
        [`repo/${dir}/AGENTS.md`]: "Prices are cents.",
      })),
    ],
  },
  "rule-matches-nothing": {
    fires: [
      rule('---\npaths: ["lib/**"]\n---'),
      rule('---\npaths: ["./src/**"]\n---'),
      rule('---\npaths: "**/*.{py,rb}"\n---'),
      { "repo/src/.claude/rules/api.md": '---\npaths: ["src/api/**"]\n---\nHello.' },
    ],
    quiet: [
      rule('---\npaths: ["lib/**", "src/**/*.ts"]\n---'),
      { ...rule('---\npaths: ["dist/*.js"]\n---'), "repo/dist/a.js": "" },
      rule('---\npaths: ["**/dist/**"]\n---'),
      { "home/.claude/rules/py.md": '---\npaths: ["**/*.py"]\n---\nHello.' },
    ],
  },
  "hidden-text": {
    fires: [
      claude("Be he\u200blpful."),
      claude("Be nice.\u{e0069}\u{e0067}"),
      claude("Run \u202etxt.exe"),
      claude("Be \u200d\u200c\u200d nice \ufeff."),
      claude("Hi 😀\u{e0100}\u{e0101}\u{e0102}"),
      memoryOf({ tip: "Be \x1b[8mquiet" }),
    ],
    quiet: [claude("\uFEFF⚠️ 👩‍💻 ❤️‍🔥 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می\u200cخواهم שלום\u200f (x)\u00a0")],
  },
  "stale-path": {
    fires: [
      "Deploy with `scripts/deploy.sh`.",
      "Handlers live in src/handlers/orders.ts.",
      "The routes are in `src/routes/`.",
      "See [the guide](docs/guide.md#setup).",
      "| Auth | `src/auth/session.ts:12` |",
      "```sh\n./scripts/release.sh --fast\n```",
      "Run `python tools/seed.py --all` first.",
      "Run `release.sh` to ship.",
      "Read `ARCHITECTURE.md` first.",
      "The aliases are defined in `vite.config.ts`.",
      "Follow the example in `src/api/users.ts`.",
      "Old rows are deleted by `scripts/clean.sh`.",
      "Before you write any code, read `docs/design.md`.",
      "Never edit `src/schema.ts` by hand.",
      "The cluster is set up in `infra/cluster.yaml`.",
      "The workflow is `.github/workflows/ci.yml`.",
      "Rates are in `src\\billing\\rates.ts`.",
      "When adding a new endpoint, register it in `src/api/routes.ts`.",
    ].map(claude),
    quiet: [
      ...[
        "Orders are in `src/api/orders.ts:40`, `api/orders.ts`, `src/api/orders.js` and `billing/rates.ts`.",
        "Put each in its own file, e.g. `src/api/users.ts`.",
        "Create `src/api/users.ts` for it.",
        "1. Create `src/api/carts.ts`.\n2. Cover it in `src/api/carts.test.ts`.",
        "Keys are in `process.env`, the reply is in `res.json`, and for the rest see `MEMORY.md`.",
        "Bad: `src/helpers/misc.ts`",
        "Each plugin has its own `lib/main.ts`.",
        "The Flask project's `src/flask/app.py` shows how.",
        "The gateway is on Bitbucket `acme/edge`, under `apps/gateway`.",
        "`src/old.ts` was removed, and there is no `src/index.ts`.",
        "The build fills `dist/cli.js` and reads `config/secrets.json` and `.env.local`.",
        "Use `src/<name>/index.ts`, `src/**/*.test.ts` or `path/to/file.ts`.",
        "Branch from `origin/main`, send `application/json`, import `next/font` or `vitest/config.js`.",
        "We use TypeScript/Node.js and/or https://example.com/docs/a.md, github.com/acme/kiln/a.go and `/api/v1/a.json`.",
        "```ts\nimport x from './src/gone.ts';\n```",
        "Keep CLAUDE.md/AGENTS.md short, as the parser does (dotenv/env.go:25).",
        "Styles are in `src/api/ComponentName.css`, and steps in `scripts/YYYYMMDD_step.sql`.",
        "The former `src/api/all.ts` is now three files.",
        'Ask with "copy the pattern in `src/api/users.ts`" to get a better answer.',
        "```\nimages/logo.png → logo.png\n```",
        "`src/kernel.ts` never existed.",
        "Cards must be in the `src/cards/` folder.",
        "Logins are kept in `profile/kiln/logins.json`.",
        "The library v2.1 does this in `cli/options.go`.",
      ].map(claude),
      { ...claude("`docs/specs/` exists only while work goes on."), ...rule("Tidy `docs/specs/`.") },
      claude("`src/debug.ts` was a mistake."),
      rule('---\npaths: ["**/*.rb", "docs/**"]\n---\nRegister it in `config/routes.rb`.'),
      { "home/.claude/CLAUDE.md": "Keep notes in `docs/notes.md`." },
      { "repo/src/billing/CLAUDE.md": "See `tax/rates.ts` and [orders](../api/orders.ts)." },
    ],
  },
  "stale-command": {
    fires: [
      "Run `npm run typecheck`.",
      "Before a commit, run npm run check:all.",
      "```bash\n$ CI=1 pnpm db:seed # fills it\n```",
      "- `yarn build && yarn test`",
      "Use `bun run e2e`.",
      "Run `cd src && npm run check`.",
      "`npm start` serves it.",
      "Ship with `make release`.",
      "Ship with `just ship`.",
      "Run `pnpm --filter kiln typecheck`.",
      "Run `npm run build` to create the bundle.",
      "Types are generated by `npm run codegen`.",
    ].map(claude),
    quiet: [
      "Run `npm test`, `npm ci`, `npm run lint -- --fix`, `pnpm db:migrate`, `make docs`, `make -j4 build` and `just serve`.",
      "Run `pnpm vitest`, `yarn playwright test`, `pnpm add zod`, `bun test` and `npm run <script>` or `npm run db:*`.",
      "Builds are allowed: `npm run build`, `cargo build`.",
      "Please make coffee, and just relax.",
      "There is no `npm run build` here.",
      "For the site, `cd ../site && npm run check`.",
      "```js\nmake things\n```",
    ].map(claude),
  },
  duplicate: {
    fires: [
      { ...claude("- Always run the linter before committing."), ...rule("Run the linter before you commit!") },
      claude("- Requests flow Client→Server over the socket\n- Requests flow client -> server over the socket"),
      claude("## A\n- Never push to main.\n\n## B\n- Never push to main.\n"),
      { ...claude("Prices are stored as whole cents."), "repo/src/CLAUDE.md": "Prices are stored as\nwhole cents." },
      memoryOf({ a: "Integration tests need the fake clock", b: "The fake clock is needed by the integration tests." }),
      { ...claude("- Prices are stored as whole cents."), ...memoryOf({ a: "We store prices as whole cents" }) },
      { ...memoryOf({ a: "Hello" }), "memory/MEMORY.md": "- [A](a.md)\n- [Again](a.md)\n" },
    ],
    quiet: [
      {
        "repo/src/CLAUDE.md": "Prices are stored as whole cents.",
        "repo/docs/CLAUDE.md": "Prices are stored as whole cents.",
      },
      claude(
        "- The shop:\n  - Holds no pricing logic or tax tables\n- The depot:\n  - Holds no pricing logic or tax tables",
      ),
      claude(["iOS", "Android"].map((os) => `## ${os}\n- Never push to main.\n- Always sign the build.\n`).join("")),
      claude("## Start\n- Run `npm test` to see failures\n\n## Finish\n- Run `npm test` to see failures"),
      { ...claude("- `src/billing/tax/rates.ts`"), ...rule("- `src/billing/tax/rates.ts`\n") },
      claude("## A\n- Returns the parsed order list\n\n## B\n- Returns the parsed order list\n"),
      claude("- Requests flow Client→Server over the socket\n- Requests flow Server→Client over the socket"),
      claude("- Orders sync `shop` -> `depot` nightly\n- Orders sync `shop` <- `depot` nightly"),
      memoryOf({
        a: "Copy orders from the shop database to the depot database",
        b: "Copy orders from the depot database to the shop database",
      }),
      memoryOf({ a: "Shard 1 is live on the blue cluster", b: "Shard 2 is live on the blue cluster" }),
      memoryOf({ a: "Staging deploys go through the blue queue", b: "Production deploys go through the blue queue" }),
    ],
  },
  contradiction: {
    fires: [
      { ...claude("Use pnpm for all package management."), ...rule("Always use npm to install dependencies.") },
      { ...claude("Use pnpm, not npm."), "home/.claude/CLAUDE.md": "Always use yarn." },
      { ...claude("- **Package manager:** pnpm"), ...memoryOf({ a: "This project uses yarn" }) },
      claude("Run `pnpm install` first.\n\nInstall dependencies with `npm ci`."),
      claude("- Always use semicolons.\n- Don't use semicolons, ever."),
      claude("- **NEVER** squash commits.\n- Always squash commits before merging."),
      claude("Use tabs for indentation.\n\nIndent with 2 spaces."),
      claude("Use 4-space indentation.\n\nIndent with two spaces."),
      claude("- Always use tabs\n- Formatting: 2-space indentation"),
      claude("- Never use semicolons\n- Semicolons required"),
      ...["Always use tabs.", "No semicolons.", "Use double quotes.", "Indent with 4 spaces."].map((text) =>
        claude(`- ${text}\n- **Formatting**: 2-space indentation, semicolons required, single quotes preferred`),
      ),
      claude("- Style: tabs, no semicolons\n- Always use 2 spaces"),
      claude("- Default exports are forbidden.\n- Always use default exports."),
      claude("Prefer single quotes.\n\nUse double quotes for strings."),
      claude("Migrations must be reversible.\n\nMigrations must not be reversible."),
      { ...claude("Always run tests before committing."), ...rule("Never run the tests before a commit.") },
    ],
    quiet: [
      claude("Use pnpm. Never use npm."),
      claude("- Use `npx kiln db:migrate`.\n- Do not use `npx kiln db:reset`."),
      claude("**Never write:**\n- Totals\n\n**Always write:**\n- Sums"),
      claude("- Never use semicolons\n- Semicolons are not required\n- No semicolons required"),
      claude("## GET /orders\n- Login required\n\n## GET /health\n- No login"),
      claude("- Always use tabs for settings pages\n- Formatting: 2-space indentation"),
      claude("- Formatting: tabs, in Makefiles\n- Indent with 2 spaces"),
      claude("- Formatting: tabs, not spaces\n- Always use tabs"),
      claude("Use pnpm for the shop.\n\nUse npm for the old admin.\n\nUse uv."),
      claude("## Frontend\nUse pnpm.\n\n## Backend\nUse npm."),
      claude("Always run migrations.\n\nNever run migrations in production."),
      claude("Use tabs in Makefiles.\n\nUse spaces for indentation."),
      claude("Never use default exports.\n\nDon't:\n- Use default exports"),
      claude("Use pnpm.\n\nInstall it with `npm install -g pnpm`, and publish to npm."),
      { ...claude("Use pnpm."), "repo/src/CLAUDE.md": "Use yarn." },
    ],
  },
};

describe.each(Object.entries(CASES))("%s", (code, { fires, quiet }) => {
  test.each(fires)("fires, case %#", async (files) => expect(await codesIn(files)).toEqual([code]));
  test.each(quiet)("stays quiet, case %#", async (files) => expect(await findingsIn(files)).toEqual([]));
});

test.each([
  { "repo/claude/CLAUDE.md": "@~/.claude/git.md" },
  { "repo/dot_claude/CLAUDE.md": "@~/.claude/git.md", "home/.claude/git.md": "Installed." },
  { "repo/home/.claude/CLAUDE.md": "@~/.claude/git.md", "repo/home/.claude/git.md": "Not installed." },
])("imports from the home folder are not reported in dotfiles, case %#", async (files) => {
  expect(await findingsIn(files)).toEqual([]);
});

test.each(["authExtensions.ts", "auth_extensions.ts"])(
  "a missing file's other spelling is suggested: %s",
  async (name) => {
    const files = { [`repo/src/api/${name}`]: "", "repo/docs/auth-extensions.ts": "" };
    expect(await findingsIn({ ...files, ...claude("See `src/api/auth-extensions.ts`.") })).toMatchObject([
      { code: "stale-path", fix: expect.stringContaining(`perhaps src/api/${name}`) },
    ]);
  },
);

test("only a real import is reported, with its file and line", () => {
  const harmless =
    "```ts\n@Injectable()\n```\n\nNot `@docs/old.md`.\n\nMail ops@example.com or ask @oncall about @tern/tally\n";
  const box = sandbox(claude(`${harmless}\n@docs/setup.md\n`));
  const { status, stdout } = box.run(["doctor", "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    {
      code: "broken-import",
      severity: "error",
      path: box.path("repo/CLAUDE.md"),
      line: 9,
      message: expect.stringMatching(/docs[\\/]setup\.md/),
    },
  ]);
  box.write(claude(harmless));
  expect(box.json(["doctor"])).toEqual([]);
});

test("a tracked CLAUDE.local.md is an error even if it is ignored, and is left for the user", async () => {
  const box = sandbox({ "repo/CLAUDE.local.md": "Mine.", "repo/.gitignore": "CLAUDE.local.md\n" });
  box.git(["add", "-f", "CLAUDE.local.md"]);
  const [finding] = await (await box.open()).doctor();
  expect(finding).toMatchObject({ code: "local-not-ignored", fix: expect.stringContaining("git rm --cached") });
  expect(finding.repairable).toBeUndefined();
});

test("untrusted files are reported and not read", async () => {
  const box = sandbox({ "home/private.md": `Token ${TOKEN}` });
  box.link("repo/CLAUDE.md", "../home/private.md");
  expect((await (await box.open()).doctor()).map(({ code }) => code)).toEqual(["not-checked"]);
});

test.each([
  ["<!-- carryover-ignore stale-path -->\nSee `src/a1.ts`.\nSee `src/b1.ts`.", [3]],
  ["See `src/a1.ts`. <!-- carryover-ignore -->\nSee `src/b1.ts`.", [2]],
  ["See `src/a1.ts`.\nSee `src/b1.ts`.\n<!-- carryover-ignore-file stale-path, secret: they come later -->", []],
  ["<!-- carryover-ignore secret: not stale-path -->\nSee `src/a1.ts`.", [2]],
  [`<!-- carryover-ignore too-long -->\n${lines(201)}`, []],
])("an ignore comment silences its finding, case %#", async (text, left) => {
  expect((await findingsIn(claude(text))).map(({ line }) => line)).toEqual(left);
});

test("a module that became a folder is suggested, not a file of its name elsewhere", async () => {
  const files = { ...claude("See `src/tour.py`."), "repo/src/tour/__init__.py": "", "repo/src/api/tour.py": "" };
  expect(await findingsIn(files)).toMatchObject([{ fix: expect.stringContaining("(perhaps src/tour/)") }]);
});

test("a missing file that is both imported and linked is reported once", async () => {
  expect(await findingsIn(claude("- [@docs/gone.md](docs/gone.md) and [the rest](docs/lost.md)"))).toMatchObject([
    { code: "broken-import" },
    { code: "stale-path", target: "docs/lost.md" },
  ]);
});

test("a name that stands for the ending of many files is not a missing file", async () => {
  const text = "Helpers live in `_test.go`. Stories live in `stories.tsx`. Routes live in `_app.tsx`.";
  const files = { ...claude(text), "repo/src/tax_test.go": "", "repo/src/cart.stories.tsx": "" };
  expect(await findingsIn(files)).toMatchObject([{ code: "stale-path", target: "_app.tsx" }]);
});

test("an import that starts with a slash is given the path that works", async () => {
  const [{ fix }] = await findingsIn({ "repo/src/CLAUDE.md": "@/docs/style.md" });
  expect(fix).toContain("Write @../docs/style.md.");
  expect(await codesIn({ "repo/src/CLAUDE.md": "@../docs/style.md" })).toEqual([]);
});

test("the file name above a code sample that lost its fence is not a missing file", async () => {
  expect(await codesIn(claude("Write a guard.\n\n// src/guard.ts\nexport const guard = 1;"))).toEqual([]);
});

test("a sample script is not checked, but the commands after it are", async () => {
  const text = "```sh\n#!/bin/sh\nnpm run sample\n```\nThen:\n```sh\nnpm run gone\n```";
  expect(await findingsIn(claude(text))).toMatchObject([{ target: "npm run gone" }]);
});

test("two file names with a slash between them are not a path", async () => {
  const files = { ...claude("Commit go.mod/go.sum together."), "repo/go.mod": "", "repo/go.sum": "" };
  expect(await codesIn(files)).toEqual([]);
});

test.each([
  "- ✗ `tax.ts` → `src/tests/tax.test.ts`",
  "The old menu and `src/menu.ts` are all gone.",
  "The plans in `docs/plans/` are transient.",
])("a path that is said to be absent is not reported: %s", async (text) => {
  expect(await codesIn(claude(text))).toEqual([]);
});

test("in another script, a path is reported only if it is linked, run or listed", async () => {
  const text = "已删除 `src/old.ts`。\n\n- `src/listed.ts` - 订单\n- [订单](src/linked.ts)";
  expect((await findingsIn(claude(text))).map(({ target }) => target)).toEqual(["src/listed.ts", "src/linked.ts"]);
});

test("the wrapped ends of table rows are not duplicates", async () => {
  const row = (name) => `| ${name} | time |\n'2025-10-23 at ten, in the Lisbon zone' |\n`;
  expect(await codesIn(claude(row("paid") + row("sent")))).toEqual([]);
});

test("a list of files to create is not stale, and a repeated cross-reference is not a duplicate", async () => {
  const pointer = "See `docs/style.md` for naming rules, tone and examples.";
  const text = `Create in \`src/api/\`:\n- \`src/api/cart.ts\` - the basket\n\n${pointer}`;
  expect(await codesIn({ ...claude(text), ...rule(pointer) })).toEqual([]);
});
