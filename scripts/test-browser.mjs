// Drives the page in Chromium and Firefox. Some tests run a real client, so all run in isolation. Arguments go to Vitest.

import { isolate } from "./isolate.mjs";
import { createScratch } from "./scratch.mjs";
import { installClient } from "./tools.mjs";
import { runVitest } from "./vitest.mjs";

installClient("claude");
isolate();
// A worker may be killed before Playwright has removed its browser's profile.
const scratch = createScratch();
process.env.TMPDIR = scratch.root;
process.on("exit", scratch.remove);
runVitest("browser", "firefox");
