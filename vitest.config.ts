import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = { setupFiles: "test/support/isolate.ts", hookTimeout: 120_000 };
const inReusedWorker = {
  ...shared,
  setupFiles: ["test/support/reuse-worker.ts", shared.setupFiles],
  isolate: false,
  testTimeout: 120_000,
};
const inBrowser = { ...shared, include: ["test/browser/*.test.ts"], isolate: false, testTimeout: 120_000 };

const testFiles = (name: string): string => `test/${name}.test.ts`;

/** The long simulations, stress tests and kills at every step. `npm run test:slow` runs them, and `npm test` does not. */
const SLOW = [
  "changes/stress",
  "context/slow-patterns",
  "review/cache",
  "secrets/slow-texts",
  "sync/{faults,simulation}",
  "upkeep/{interrupted-relink,purge-interrupted}",
  "whole/{nothing-lost,together}",
].map(testFiles);

/** PGlite leaves a worker three times as large, which slows every process that it starts. So these do not share one. */
const WITH_PGLITE = ["notes/history-secrets", "postgres/*", "session/{postgres,store-guards}"].map(testFiles);

/** The tests that run under Wine, where a process is slow to start. On Windows itself, `npm test` runs them all. */
const UNDER_WINE = [
  "windows/*",
  "changes/{faults,folder}",
  "chat/try",
  "handoff/command",
  "mcp/mcp",
  "notes/{memory-tool,undo,unusual-files}",
  "ui/server",
  "upkeep/relink",
  "whole/saved-forms",
].map(testFiles);

export default defineConfig({
  test: {
    // Tests often wait for a timeout or another process, and the extra worker uses that time.
    maxWorkers: availableParallelism() + 1,
    globalSetup: "test/support/build.ts",
    projects: [
      {
        test: {
          ...inReusedWorker,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{clients,browser,postgres-server,upgrade}/**", ...SLOW, ...WITH_PGLITE],
        },
      },
      { test: { ...inReusedWorker, name: "pglite", include: WITH_PGLITE, isolate: true } },
      { test: { ...inReusedWorker, name: "slow", include: SLOW } },
      { test: { ...shared, name: "windows", include: UNDER_WINE, testTimeout: 300_000 } },
      {
        test: {
          ...shared,
          name: "case",
          include: ["test/{notes,context,parity,doctor,sync}/*.test.ts", "test/{letter-case,unicode-forms}.test.ts"],
          // These repeat one operation many times, which is slow through FUSE and has nothing to do with names.
          exclude: [
            "**/{simulation,faults,history-secrets,index-forms,slow-patterns,encodings,fold,instruction-targets}.test.ts",
          ],
          testTimeout: 120_000,
        },
      },
      { test: { ...shared, name: "clients", include: ["test/clients/*.test.ts"], testTimeout: 300_000 } },
      { test: { ...shared, name: "postgres", include: ["test/postgres-server/*.test.ts"], testTimeout: 300_000 } },
      { test: { ...inBrowser, name: "browser", provide: { browser: "chromium" } } },
      { test: { ...inBrowser, name: "firefox", provide: { browser: "firefox" } } },
      { test: { ...shared, name: "upgrade", include: ["test/upgrade/*.test.ts"], testTimeout: 120_000 } },
    ],
  },
});
