// Runs the tests that drive real agent clients against scripted models. Arguments go to Vitest.

import { isolate } from "./isolate.mjs";
import { CLIENTS, installClient } from "./tools.mjs";
import { runVitest } from "./vitest.mjs";

for (const name of Object.keys(CLIENTS)) installClient(name);
isolate();
runVitest("clients");
