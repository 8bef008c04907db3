// Runs the tests of notes, loading, `doctor` and sync on a disk that ignores letter case. Arguments go to Vitest.
import { useCaseDisk } from "./case-disk.mjs";
import { runVitest } from "./vitest.mjs";

process.env.SCRATCH_PARENT = useCaseDisk();
runVitest("case");
