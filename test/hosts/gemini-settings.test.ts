import path from "node:path";
import { expect, test } from "vitest";
import { retention } from "../../src/hosts/gemini/retention.ts";
import { platform } from "../../src/system/platform.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { sandbox } from "../support/sandbox.ts";

test("Gemini CLI's system defaults can name its instruction files, and the user's settings override them", async () => {
  const box = sandbox({
    "defaults.json": { context: { fileName: "TEAM.md" } },
    "repo/TEAM.md": "Team",
    "repo/MINE.md": "Mine",
  });
  const memory = await box.open({ env: { GEMINI_CLI_SYSTEM_DEFAULTS_PATH: box.path("defaults.json") } });
  const loaded = async () => (await memory.context({ host: "gemini" })).files.map(({ content }) => content);
  expect(await loaded()).toEqual(["Team"]);
  box.write({ "home/.gemini/settings.json": { context: { fileName: "MINE.md" } } });
  expect(await loaded()).toEqual(["Mine"]);
});

test("Gemini CLI's clean-up period is read from beside a managed folder that was moved", () => {
  const box = sandbox();
  const { claude, gemini } = platform().managedDirs;
  const managed = box.path("machine/programs/managed");
  const settings = path.join(managed, path.relative(claude, gemini), "settings.json");
  box.write({ [settings]: { general: { sessionRetention: { maxAge: "3d" } } } });
  const workspace = openWorkspace({ cwd: box.cwd, env: { ...box.env, CARRYOVER_MANAGED_DIR: managed } });
  const origin = { top: box.path("home/.gemini/tmp"), configDir: workspace.configDir, cwd: box.cwd };
  expect(retention.cleanupRule(workspace, origin, box.cwd).days).toBe(3);
});
