// Drives the page in Chromium and Firefox. Some tests run a real client, so all run in isolation. Arguments go to Vitest.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isolate } from "./isolate.mjs";
import { installClient } from "./tools.mjs";
import { runVitest } from "./vitest.mjs";

installClient("claude");
isolate();
// A worker may be killed before Playwright has removed its browser's profile.
const temp = fs.mkdtempSync(path.join(os.tmpdir(), "browser-"));
process.env.TMPDIR = temp;
process.on("exit", () => fs.rmSync(temp, { recursive: true, force: true, maxRetries: 5 }));
runVitest("browser", "firefox");
