import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, holdAnswers, open, refocus, soon, textOf } from "./support.ts";

/** Notes called n0, n1 and so on, which are listed in that order. */
const manyNotes = (length) =>
  Object.fromEntries(
    Array.from({ length }, (_, n) => [
      `memory/n${n}.md`,
      noteText(`Note ${n}`, "A line.\n\n".repeat(80), { modified: new Date(1.7e12 - n * 1000).toISOString() }),
    ]),
  );
const scrollTo = (locator, top) => locator.evaluate((element, to) => element.scrollTo(0, to), top);
const positionOf = (locator) => soon(() => locator.evaluate((element) => Math.round(element.scrollTop)));

test("the filter matches the name in a note's front matter", async () => {
  const box = sandbox({ ...manyNotes(2), "memory/glaze.md": "---\nname: Celadon recipe\n---\nFire it." });
  const { page } = await open(box, "#/notes?filter=celadon");
  await textOf(page.locator(".list .row strong")).toBe("glaze");
});

test("reload and Back keep the scroll positions, also among the rows that Show more added", async () => {
  const { page, button, link } = await open(sandbox(manyNotes(200)), "#/notes?name=n1");
  const [list, pane, main] = [".scroll", ".pane", "main"].map((selector) => page.locator(selector));
  await button(/^Show more/).click();
  await page.locator(".prose").waitFor();
  await scrollTo(list, 9000);
  await scrollTo(pane, 700);
  await page.reload();
  await positionOf(list).toBe(9000);
  await positionOf(pane).toBe(700);

  await link("Review").click();
  await page.setViewportSize({ width: 1280, height: 300 });
  await page.locator("[aria-label=Health] li").first().waitFor();
  await scrollTo(main, 150);
  await page.goBack();
  await positionOf(list).toBe(9000);
  await positionOf(pane).toBe(700);
  await page.goForward();
  await positionOf(main).toBe(150);
});

test("an open note far down is in view in the list, and the arrow keys pass the end of a page both ways", async () => {
  const { page, link } = await open(sandbox(manyNotes(500)), "#/notes?name=n400");
  const focused = textOf.bind(null, page.locator(".row:focus strong"));
  const isInView = (row) => row.getBoundingClientRect().top > 0 && row.getBoundingClientRect().bottom <= innerHeight;
  expect(await page.locator(".row[aria-current=true]").evaluate(isInView)).toBe(true);
  expect(await page.locator(".row").count()).toBe(120);
  await link(/^n340 /).press("ArrowUp");
  await focused().toBe("n339");
  await link("Notes").click();
  await page.getByLabel("Filter notes").fill("note");
  await link(/^n59 /).press("ArrowDown");
  await focused().toBe("n60");
});

test("the arrow keys pass a hit whose project is gone, and the end of a page of sessions", async () => {
  const box = sandbox({
    "memory/glaze.md": "Celadon is one of the many glazes that the studio mixes for its own use.",
    "home/.claude/projects/-gone/memory/celadon.md": "Celadon.",
  });
  for (let n = 0; n < 52; n++) addSession(box, [`Task ${n}`]);
  const { page, link } = await open(box, "#/search?q=celadon&all=1");
  await textOf(page.locator(".row").first()).toContain("a project that is gone");
  await page.locator("#query").press("ArrowDown");
  await textOf(page.locator(".row:focus strong")).toBe("glaze");

  await link("Sessions").click();
  await page.locator("button.more").waitFor();
  const rows = page.locator(".row");
  const shown = await rows.count();
  await rows.last().press("ArrowDown");
  await soon(() => rows.evaluateAll((all) => all.indexOf(document.activeElement))).toBe(shown);
});

test("a link to a deleted note is struck out, in a note, the index and Context", async () => {
  const box = sandbox({
    "memory/MEMORY.md": "- [Glaze](glaze.md)\n- [Clay](clay.md)\n",
    "memory/glaze.md": "See [[Clay Body]], [the clay](clay.md) and [[tone]].",
    "memory/clay.md": "---\nname: Clay body\n---\nPorcelain.",
    "home/.claude/memory/clay.md": "A global namesake.",
    "home/.claude/memory/tone.md": "Be brief.",
  });
  const { page, link } = await open(box, "#/notes?name=glaze");
  await textOf(page.locator(".prose a")).toBe("Clay Body\nthe clay\ntone");
  fs.rmSync(box.path("memory/clay.md"));
  await refocus(page);
  await textOf(page.locator(".prose s")).toBe("Clay Body\nthe clay");
  await expectAccessible(page);
  await link("tone").click();
  await textOf(page.getByLabel("Whose notes").locator("[aria-current=page]")).toBe("Global");
  await link("This project").click();
  await link("Index").click();
  await textOf(page.locator(".prose s")).toBe("Clay");
  await link("Context").click();
  await textOf(page.locator(".sheet s")).toBe("Clay");
});

test("the list does not wait for the use of notes, and can then be sorted by it", async () => {
  const box = sandbox(manyNotes(3));
  const read = (name) => ({ read: box.path(`memory/${name}.md`) });
  addSession(box, ["Look", read("n1"), "Again?", read("n1"), "And this", read("n2")]);
  const { page, link } = await open(box);
  const held = await holdAnswers(page, "usage");
  await link("Notes").click();
  const names = page.locator(".list .row strong");
  await textOf(names).toBe("n0\nn1\nn2");
  await page.getByLabel("Sort by").selectOption("Last used first");
  await textOf(page.locator(".list")).toContain("Counting");
  await soon(() => held.length).toBe(1);
  await held[0]();
  await textOf(names).toBe("n2\nn1\nn0");
  await link(/^n1 .*used 2 times/).click();
  await textOf(page.locator(".pane")).toContain("opened 2 times in 1 session");
  await page.getByLabel("Sort by").selectOption("Longest unused first");
  await textOf(names).toBe("n0\nn1\nn2");
});

const SUBAGENT = {
  "repo/.claude/agents/critic.md": "---\nname: critic\nmemory: project\n---\nReview code.",
  "repo/.claude/agent-memory/critic/tone.md": "Be blunt.\n",
  "memory/tone.md": "Be brief.\n",
};

test("a subagent's note is edited, and its change is undone from its history and from another view", async () => {
  const box = sandbox(SUBAGENT);
  const { page, button, link } = await open(box, "#/notes");
  const own = () => box.read("repo/.claude/agent-memory/critic/tone.md");
  await page.getByLabel("Subagent").selectOption("critic (subagent)");
  await link(/^tone Be blunt/).click();
  await link("Edit").click();
  await page.getByLabel("Text of the file").fill("Be kind.\n");
  await button("Save").click();
  await textOf(page.locator(".prose")).toBe("Be kind.");
  await expectAccessible(page);
  await page.getByLabel("This note").getByText("History").click();
  await page.locator(".card").getByRole("button", { name: "Undo" }).first().click();
  await soon(own).toBe("Be blunt.\n");

  await button("Promote…").click();
  await button("Promote").click();
  await soon(() => box.exists("repo/.claude/agent-memory/critic/tone.md")).toBe(false);
  await page.getByLabel("Last action").getByRole("button", { name: "Undo" }).click();
  await link(/^tone Be blunt/).waitFor();

  await link("New note").click();
  await page.getByLabel("Text", { exact: true }).fill("Check the tests.");
  await button("Save").click();
  await textOf(page.locator(".prose")).toBe("Check the tests.");
  expect(box.json(["notes", "--agent", "critic"])).toHaveLength(2);
  await link("Context").click();
  await button("Undo").click();
  await soon(() => box.exists("repo/.claude/agent-memory/critic/check-the-tests.md")).toBe(false);
  expect(box.read("memory/tone.md")).toBe("Be brief.\n");
});

test("a subagent's name is never used as a path", async () => {
  const box = sandbox({ ...SUBAGENT, "repo/private/diary.md": "Marzipan.\n" });
  const { page, button } = await open(box);
  for (const agent of ["../../private", box.path("repo/private"), "critic/../../../private"]) {
    await page.evaluate((hash) => location.assign(hash), `#/notes?name=diary&agent=${encodeURIComponent(agent)}`);
    await textOf(page.locator(".pane [role=alert]")).toContain("There is no agent");
    await page.getByRole("link", { name: /^New note/ }).click();
    await page.getByLabel("Text", { exact: true }).fill("Nougat.");
    await button("Save").click();
    await textOf(page.locator(".new-note [role=alert]")).toContain("There is no agent");
    await page.getByLabel("Text", { exact: true }).fill("");
  }
  expect(fs.readdirSync(box.path("repo/private"))).toEqual(["diary.md"]);
});
