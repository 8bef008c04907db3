import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { slug } from "../../scripts/scratch.mjs";
import { HOSTS } from "../../src/hosts/index.ts";
import { HOSTS_WITH_MEMORY } from "../../src/hosts/names.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { ownBytes } from "./support.ts";

const FACT = "Celadon glaze needs a reduction firing at cone ten.";
const PROMPT = "What firing does the celadon glaze need?";
const names = (notes) => notes.map(({ name }) => name).sort();

function addGeminiNotes(box, folder, owner, notes) {
  const dir = `home/.gemini/tmp/${folder}`;
  if (owner) box.write({ [`${dir}/.project_root`]: box.path(owner) });
  for (const [name, text] of Object.entries(notes)) box.write({ [`${dir}/memory/${name}`]: text });
  return box.path(`${dir}/memory`);
}

test("Gemini CLI's notes are found, recalled and opened, with secrets masked, and never changed", async () => {
  const box = sandbox();
  const text = `# Memory\n\n- ${FACT}\n- DB_PASSWORD=hunter2\n- [Kiln](kiln.md): celadon\n`;
  const dir = addGeminiNotes(box, "repo", "repo", { "MEMORY.md": text, "kiln.md": "Gas.", "skills/a/SKILL.md": FACT });
  const memory = await box.open();
  expect(await memory.search("celadon")).toMatchObject([{ name: "gemini:MEMORY", path: path.join(dir, "MEMORY.md") }]);
  expect((await memory.recall(PROMPT)).map(({ body }) => body)).toEqual([`- ${FACT}\n- DB_PASSWORD=[masked]`]);
  expect(await memory.note("gemini:MEMORY")).toMatchObject({ name: "gemini:MEMORY", text });
  expect((await memory.note(path.join(dir, "kiln.md"))).name).toBe("gemini:kiln");
  for (const name of ["gemini:skills/a/SKILL", "gemini:../../../../repo/a"])
    await expect(memory.note(name)).rejects.toThrow();
  await expect(memory.forget("gemini:kiln")).rejects.toMatchObject({ hint: expect.stringMatching(/cannot change/) });
  await expect(memory.remember("Wood.", { name: "gemini:kiln" })).rejects.toThrow();
  expect([await memory.notes(), fs.readFileSync(path.join(dir, "kiln.md"), "utf8")]).toEqual([[], "Gas."]);

  fs.writeFileSync(path.join(dir, "kiln.md"), "The kiln burns applewood.");
  expect(names(await memory.search("applewood"))).toEqual(["gemini:kiln"]);
  expect(await (await box.open({ env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" } })).search("celadon")).toEqual([]);
});

test("a project gets the folders of its subfolders and worktrees, and none of another project's", async () => {
  const box = sandbox({ "repo/sub/a": "", "repo/vendor/.git/HEAD": "", "other/repo/.git/HEAD": "" });
  box.git(["commit", "-q", "--allow-empty", "-m", "start"]);
  box.git(["worktree", "add", "-q", box.path("tree")]);
  const owners = {
    repo: "other/repo",
    "repo-1": "repo",
    sub: "repo/sub",
    tree: "tree",
    vendor: "repo/vendor",
    gone: "repo/gone",
  };
  for (const [folder, owner] of Object.entries(owners))
    addGeminiNotes(box, folder, owner, { "glaze.md": `${FACT} ${folder}` });
  addGeminiNotes(box, "unknown", undefined, { "glaze.md": FACT });
  addGeminiNotes(box, "listed", undefined, { "listed.md": FACT });
  box.write({ "home/.gemini/projects.json": { projects: { [box.path("other/repo")]: "listed" } } });
  const [memory, other] = [await box.open(), await box.open({ cwd: "other/repo" })];
  expect(names(await memory.search("celadon"))).toEqual(["gemini:glaze", "gemini@sub:glaze", "gemini@tree:glaze"]);
  expect((await memory.note("gemini:glaze")).body).toMatch(/repo-1$/);
  expect((await memory.note("gemini@sub:glaze")).body).toMatch(/sub$/);
  expect(names(await other.search("celadon"))).toEqual(["gemini:glaze", "gemini:listed"]);
  await expect(memory.note("gemini:listed")).rejects.toMatchObject({ code: "not-found" });
});

test("Gemini CLI is not sent the index that it loaded, but gets it in another folder", async () => {
  const box = sandbox({ "repo/sub/a": "" });
  addGeminiNotes(box, "repo", "repo", { "MEMORY.md": FACT, "kiln.md": "The applewood kiln must cool for two days." });
  const recalled = async (options, prompt = PROMPT) => names(await (await box.open(options)).recall(prompt));
  expect(await recalled({ actor: "gemini" })).toEqual([]);
  expect(await recalled({ actor: "gemini" }, "How long must the applewood kiln cool?")).toEqual(["gemini:kiln"]);
  expect(await recalled({ actor: "gemini", cwd: "repo/sub" })).toEqual(["gemini:MEMORY"]);
  expect(await recalled({ actor: "codex" })).toEqual(["gemini:MEMORY"]);
});

test("each fact of a long list is recalled when a prompt needs it, once", () => {
  const box = sandbox();
  const filler = Array.from({ length: 80 }, (_, i) => `- Shelf ${i} holds the bowls of batch ${i}.`);
  addGeminiNotes(box, "repo", "repo", {
    "MEMORY.md": [...filler, `- ${FACT}`, "- The applewood kiln must cool for two days."].join("\n"),
  });
  const send = (prompt) => {
    const event = { session_id: "s", cwd: box.cwd, hook_event_name: "UserPromptSubmit", prompt };
    return box.run(["hook", "claude-code"], { input: JSON.stringify(event) }).stdout;
  };
  const first = send(PROMPT);
  expect([first.includes(FACT), first.includes("Shelf"), send(PROMPT)]).toEqual([true, false, ""]);
  expect(send("How long must the applewood kiln cool?")).toContain("two days");
});

test("a host's folder that links to the project's is searched once", async () => {
  needs("symlinks");
  const box = sandbox();
  const memory = await box.open();
  const saved = await memory.remember(FACT);
  fs.symlinkSync(path.dirname(saved.path), addGeminiNotes(box, "repo", "repo", {}));
  expect(names(await memory.search("celadon"))).toEqual([saved.name]);
});

test("purge names the host's folder, leaves it, and erases its text from the cache", async () => {
  const box = sandbox();
  const dir = addGeminiNotes(box, "repo", "repo", { "glaze.md": FACT });
  box.json(["search", "celadon"]);
  expect(ownBytes(box)).toContain("reduction");
  expect(box.json(["purge", "--yes"]).left).toMatchObject([{ path: dir }]);
  expect([fs.readdirSync(dir), ownBytes(box).includes("reduction")]).toEqual([["glaze.md"], false]);
});

const qwenDir = (box, checkout) => `home/.qwen/projects/${slug(box.path(checkout))}`;

test("Qwen Code's notes are recalled in it only where it does not load them", async () => {
  const box = sandbox();
  box.git(["commit", "-q", "--allow-empty", "-m", "start"]);
  box.git(["worktree", "add", "-q", box.path("tree")]);
  box.write({
    [`${qwenDir(box, "repo")}/memory/MEMORY.md`]: "- [Glaze](project/glaze.md) — firing of the celadon glaze",
    [`${qwenDir(box, "repo")}/memory/project/glaze.md`]: `---\nname: Glaze\ntype: project\n---\n${FACT}`,
  });
  const recalled = async (options) => names(await (await box.open(options)).recall(PROMPT));
  expect(await recalled({ actor: "codex" })).toEqual(["qwen:project/glaze"]);
  expect(await (await box.open()).note("qwen:project/glaze")).toMatchObject({ type: "project", body: FACT });
  expect(await recalled({ actor: "qwen" })).toEqual([]);
  expect(await recalled({ actor: "qwen", cwd: "tree" })).toEqual(["qwen:project/glaze"]);
  box.write({ "home/.qwen/settings.json": { memory: { enableManagedAutoMemory: false } } });
  expect(await recalled({ actor: "qwen" })).toEqual(["qwen:project/glaze"]);
});

test("a folder of Qwen Code's that two projects share counts only for the one that it ran in", async () => {
  const box = sandbox({ "工作/.git/HEAD": "", "私人/.git/HEAD": "", "私人/sub/a": "" });
  box.write({ [`${qwenDir(box, "工作")}/memory/glaze.md`]: FACT });
  const runIn = (cwd) =>
    box.write({
      [`${qwenDir(box, cwd)}/chats/s.jsonl`]: `${JSON.stringify({ sessionId: cwd, type: "user", cwd: box.path(cwd) })}\n`,
    });
  async function search(cwd) {
    const lines = [];
    const hits = await (await box.open({ cwd })).search("celadon", {
      in: "notes",
      onProblem: (line) => lines.push(line),
    });
    return [...names(hits), ...lines.map((line) => line.slice(0, 8))];
  }
  expect(await search("工作")).toEqual(["Left out"]);
  runIn("工作");
  expect([await search("工作"), await search("私人")]).toEqual([["qwen:glaze"], []]);
  runIn("私人/sub");
  expect([await search("工作"), await search("私人")]).toEqual([["Left out"], ["Left out"]]);
});

test("every host with a memory is listed, and its folder is found where a variable moves it", async () => {
  expect(names(Object.values(HOSTS).filter((host) => host.findMemoryFolders))).toEqual(HOSTS_WITH_MEMORY);
  const box = sandbox({ "moved/.gemini/tmp/repo/memory/glaze.md": FACT });
  box.write({
    "moved/.gemini/tmp/repo/.project_root": box.cwd,
    [`moved/projects/${slug(box.cwd)}/memory/glaze.md`]: FACT,
  });
  for (const variable of HOSTS_WITH_MEMORY.flatMap((host) => HOSTS[host].variables)) {
    const memory = await box.open({ env: { [variable]: box.path("moved") } });
    expect(names(await memory.search("celadon"))).toEqual([`${variable.split("_")[0].toLowerCase()}:glaze`]);
  }
});
