// Runs the tests of notes, loading, `doctor` and sync on a disk that ignores letter case. Arguments go to Vitest.
import { useCaseDisk } from "./case-disk.mjs";
import { runVitest } from "./vitest.mjs";

const TESTS = ["notes", "context", "parity/parity", "doctor", "sync", "letter-case"].map((name) => `test/${name}`);

process.env.SCRATCH_PARENT = useCaseDisk();
if (!process.argv.some((arg) => arg.startsWith("test/"))) process.argv.push(...TESTS);
runVitest("main");
