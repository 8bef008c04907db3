// A worker of `npm test` runs many files, which saves a start for each. They share the modules that it has loaded.
import { expect, vi } from "vitest";
import { chooseScratchParent } from "./scratch-disk.ts";

vi.unstubAllEnvs();
if (!process.env.SCRATCH_PARENT) vi.stubEnv("SCRATCH_PARENT", chooseScratchParent(expect.getState().testPath));
