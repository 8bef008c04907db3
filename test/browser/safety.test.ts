import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { open, textOf } from "./support.ts";

/** A second local server, which keeps what it is sent. */
async function otherSite() {
  const requests = [];
  const server = http.createServer(({ url, headers }, response) => {
    requests.push({ url, headers });
    response.setHeader("content-type", "text/html").end("<title>Another site</title>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

test("markup in notes, instructions and transcripts stays text in every view", async () => {
  const { origin, requests } = await otherSite();
  const tag = `<img src="${origin}/a.png" onerror="window.ran=1">`;
  const markup = [
    `marzipan ${tag}`,
    "<script>window.ran=1</script>",
    `<iframe src="${origin}/b"></iframe><style>@import "${origin}/c";</style>`,
    `![picture](${origin}/d.png) [one](javascript:window.ran=1) [two](data:text/html,x) <javascript:window.ran=1>`,
    `| a |\n| - |\n| ${tag} |`,
  ].join("\n\n");
  const box = sandbox({ "repo/CLAUDE.md": markup, "memory/MEMORY.md": `- [${tag}](gone.md) ${tag}\n` });
  box.run(["remember", markup, "--name", "markup"]);
  box.write({ "memory/deep.md": noteText("Deep", `${"> ".repeat(20_000)}marzipan ${tag}`) });
  const { id } = addSession(box, [markup, markup], { title: tag });
  const { ui, page } = await open(box);
  await page.getByRole("main").locator("summary").first().click();
  for (const view of ["", "notes?name=markup", "notes?name=deep", "search?q=marzipan", `session?id=${id}`, "history"]) {
    if (view) await page.goto(`${ui.address}#/${view}`);
    await page.locator(".prose, .hits, .diff").getByText("marzipan").first().waitFor();
    await textOf(page.getByRole("main")).toContain(tag);
    expect(
      await page.locator("main :is(img, script, iframe, style, a[href]:not([href^='#/'], [href^='http']))").count(),
    ).toBe(0);
  }
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(requests).toEqual([]);
});

test("another local site learns no token, and cannot use one", async () => {
  const { origin, requests } = await otherSite();
  const box = sandbox({ "memory/glaze.md": noteText("Glazes", `See [the chart](${origin}/chart).`) });
  const { ui, page, link } = await open(box, "#/notes?name=glaze");
  const own = new URL(ui.address);
  const [other] = await Promise.all([page.context().waitForEvent("page"), link("the chart").click()]);
  await other.waitForLoadState();
  expect(requests[0].url).toBe("/chart");
  expect(JSON.stringify(requests)).not.toContain(own.searchParams.get("token"));
  expect(await other.evaluate(() => [document.cookie, document.referrer, window.opener])).toEqual(["", "", null]);

  const forget = { method: "POST", body: JSON.stringify({ method: "forget", args: ["glaze"] }) };
  for (const mode of ["cors", "no-cors"]) {
    const post = ([address, options]) =>
      fetch(address, options).then(
        () => "answered",
        () => "refused",
      );
    expect(await other.evaluate(post, [`${own.origin}/call${own.search}`, { ...forget, mode }])).toBe("refused");
  }
  expect(box.exists("memory/glaze.md")).toBe(true);

  expect((await page.goto(own.origin)).status()).toBe(401);
  await textOf(page.locator("body")).toContain("token is missing");
});
