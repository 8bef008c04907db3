// Drives the page in Chromium and Firefox. Some tests run a real client, so all run in isolation. Arguments go to Vitest.

import { isolate } from "./isolate.mjs";
import { installClient } from "./tools.mjs";
import { runVitest } from "./vitest.mjs";

installClient("claude");
isolate();
runVitest("browser", "firefox");
