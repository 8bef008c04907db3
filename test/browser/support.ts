import axe from "axe-core";
import { expect, inject, onTestFinished } from "vitest";
import { launchBrowser } from "../../scripts/browser.mjs";
import { serve } from "../ui/support.ts";

const isFirefox = inject("browser") === "firefox";
/** All files of a worker share it, and Playwright closes it when the worker ends. */
const browser = await launchBrowser(inject("browser"));

/** An answer that arrives between a press and its release may move the button, and then there is no click. */
function holdAnswersDuringClicks() {
  let released = Promise.resolve();
  const waitForRelease = (resolve) =>
    addEventListener("pointerup", () => setTimeout(resolve), { capture: true, once: true });
  addEventListener("pointerdown", () => (released = new Promise(waitForRelease)), { capture: true });
  const { json } = Response.prototype;
  Response.prototype.json = function () {
    return json.call(this).finally(() => released);
  };
}

/** The sandbox's page, at the address that ends in `hash`. An error in its script fails the test. */
export async function open(box, hash = "", options = {}) {
  const ui = await serve(box, options);
  const page = await (await browser.newContext()).newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.context().close();
    expect(errors).toEqual([]);
  });
  await page.addInitScript(holdAnswersDuringClicks);
  await page.goto(ui.address + hash);
  const named = (role) => (name) => page.getByRole(role, { name, exact: typeof name === "string" });
  return { ui, page, button: named("button"), link: named("link"), region: named("region") };
}

/** Assertions that are tried again until the page has caught up. */
export const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });
export const textOf = (locator) => soon(async () => (await locator.allInnerTexts()).join("\n"));

/** Firefox cannot emulate the system's theme. The page's colours use `light-dark()`, which follows this property too. */
const setColorScheme = (page, colorScheme) =>
  isFirefox
    ? page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), colorScheme)
    : page.emulateMedia({ colorScheme });

/** What axe finds, and whether anything sticks out sideways: wide and light, then narrow and dark. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const usual = page.viewportSize();
  for (const [width, colorScheme] of [
    [usual.width, "light"],
    [360, "dark"],
  ]) {
    await page.setViewportSize({ ...usual, width });
    await setColorScheme(page, colorScheme);
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    const overflow = (elements) =>
      elements.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName);
    expect(await page.locator("html, main, .pane").evaluateAll(overflow)).toEqual([]);
  }
  await page.setViewportSize(usual);
}

/**
 * Holds back the answers to one method. Each that has come is a function in the list, which lets it through. The
 * page's `heldCalls` names the method of each such call as soon as it is sent.
 */
export async function holdAnswers(page, method) {
  const held = [];
  const gate = `hold_${method}`;
  await page.exposeFunction(gate, () => new Promise((release) => held.push(release)));
  // `page.route` would do, but in Firefox it cannot read a request's body.
  function wrapFetch([method, gate]) {
    const { fetch } = window;
    window.fetch = async (address, request) => {
      if (!request?.body || JSON.parse(request.body).method !== method) return fetch(address, request);
      window.heldCalls = [...(window.heldCalls ?? []), method];
      const response = await fetch(address, request);
      await window[gate]();
      return response;
    };
  }
  await page.addInitScript(wrapFetch, [method, gate]);
  await page.evaluate(wrapFetch, [method, gate]);
  return held;
}

export const refocus = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));
