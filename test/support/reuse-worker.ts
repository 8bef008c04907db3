// A worker of `npm test` runs many files, which saves a start for each. Every file still gets modules of its own.
import { expect, vi } from "vitest";
import { chooseScratchParent } from "./scratch-disk.ts";

vi.resetModules();
vi.unstubAllEnvs();
if (!process.env.SCRATCH_PARENT) vi.stubEnv("SCRATCH_PARENT", chooseScratchParent(expect.getState().testPath));
await import("./isolate.ts");
