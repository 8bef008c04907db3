import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, open, textOf } from "./support.ts";

test("entities are decoded once, but not in code, and reference links work", async () => {
  const body = [
    "R&amp;D &lt;b&gt; &#65; &amp;lt; &#38;gt; \\&amp; &copy;&rarr; &notes; <i>tag</i> `&amp;`",
    "See [the chart][chart] and [clay].",
    '[chart]: https://example.com/?a=1&amp;b=2 "Chart"\n[clay]: clay.md',
  ].join("\n\n");
  const box = sandbox({ "memory/a.md": noteText("A", body), "memory/clay.md": noteText("Clay", "Stoneware.") });
  const { page, link } = await open(box, "#/notes?name=a");
  await textOf(page.locator(".prose")).toBe(
    "R&D <b> A &lt; &gt; &amp; ©→ &notes; <i>tag</i> &amp;\n\nSee the chart and clay.",
  );
  expect(await link("the chart").getAttribute("href")).toBe("https://example.com/?a=1&b=2");
  await link("clay").click();
  await textOf(page.locator(".prose")).toBe("Stoneware.");
});

test("in a narrow window, a wide table scrolls and its words stay whole", async () => {
  const words = ["Configuration", "authentication", "responsibility", "`CARRYOVER_OFFER_SESSIONS`", "documentation"];
  const row = `| ${words.join(" | ")} |\n`;
  const box = sandbox({ "memory/a.md": noteText("A", `${row}${"| - ".repeat(words.length)}|\n${row}`) });
  const { page } = await open(box, "#/notes?name=a");
  await page.locator("td").first().waitFor();
  await expectAccessible(page);
  await page.setViewportSize({ width: 380, height: 700 });
  const countLines = (cells) =>
    cells.map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell.firstElementChild ?? cell);
      return range.getClientRects().length;
    });
  expect(await page.locator("td").evaluateAll(countLines)).toEqual(words.map(() => 1));
});
