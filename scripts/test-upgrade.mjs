// Runs the tests that open data written by earlier releases. Arguments go to Vitest.

import { buildRelease, RELEASES } from "./releases.mjs";
import { runVitest } from "./vitest.mjs";

for (const version of Object.keys(RELEASES)) buildRelease(version);
runVitest("upgrade");
