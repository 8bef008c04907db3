import { expect, onTestFinished, test } from "vitest";
import { CarryoverError, openMemory } from "../../src/index.ts";
import { sandbox } from "../support/sandbox.ts";

const WITHOUT_PARAMETERS =
  "archive autoSync close countWaiting movedProjects overview separation subagents syncRemotes";

const errorFrom = (call) =>
  call.then(
    () => undefined,
    (error) => error,
  );

test("every method that has parameters rejects an argument of the wrong type as bad-input", async () => {
  const { workspace: _, ...methods } = await sandbox({ "memory/a.md": "A note" }).open();
  for (const [name, method] of Object.entries(methods)) {
    for (const args of [[null], [7, 7], [[7]]]) {
      const error = await errorFrom(method(...args));
      if (WITHOUT_PARAMETERS.split(" ").includes(name)) expect(error, name).toBeUndefined();
      else expect(error, name).toMatchObject({ code: "bad-input", message: expect.stringContaining(`1 of ${name}()`) });
    }
  }
});

const FILTERS = "allProjects project since host limit onProblem onProgress";

// Each row has a method, the arguments before its options, and the names of those options.
test.each([
  ["context", [], "touch nested"],
  ["why", ["a"], "touch"],
  ["remember", ["b"], "type name description"],
  ["instruct", ["b"], "to paths name"],
  ["openText", [], "to paths name"],
  ["copyTo", [], "store agent cwd env"],
  ["history", [], "name limit"],
  ["memoryTool", [], "command path"],
  ["search", ["note"], `in prefix ${FILTERS}`],
  ["sessions", [], `file commit ${FILTERS}`],
  ["learn", [], "allProjects since host"],
  ["catchUp", [], "budgetMs first onProgress"],
  ["setArchive", [], "on keepDays clear"],
  ["uninstall", [], "hosts dryRun"],
  ["relink", ["old"], "confirm"],
  ["purge", [], "path session confirm"],
  ["sync", [], "remote name auto"],
  ["startSession", [], "resume agent model approve onEvent"],
])("no option makes %s fail with an unexpected error", async (method, args, names) => {
  const box = sandbox({ "memory/a.md": "A note" });
  const memory = await box.open({ managedDir: box.path("managed") });
  for (const name of names.split(" ")) {
    for (const value of [null, 7, [7], {}]) {
      const error = await errorFrom(memory[method](...args, { [name]: value }));
      if (!error) continue;
      expect(error).toBeInstanceOf(CarryoverError);
      expect.soft(error.code, `${name}: ${JSON.stringify(value)}: ${error.message}`).not.toBe("unexpected");
    }
  }
});

test("the error names the wrong argument or option, and the type that it needs", async () => {
  const box = sandbox();
  const memory = await box.open();
  await expect(memory.move("a", 7)).rejects.toThrow("Argument 2 of move() must be a string or an object.");
  await expect(memory.search("a", { limit: "5" })).rejects.toThrow('The option "limit" of search() must be a number.');
  await expect(openMemory({ cwd: 7, env: box.env })).rejects.toMatchObject({ code: "bad-input" });
});

test("a field that the method does not read may have any type", async () => {
  const box = sandbox();
  const memory = await openMemory(box); // Its `path` is a function, and `path` is an option of `purge`.
  onTestFinished(memory.close);
  expect(await memory.remember("Glaze twice", { limit: "none" })).toMatchObject({ status: "created" });
});

test("an error that carryover did not foresee has the code unexpected, and the original as its cause", async () => {
  const cause = new RangeError("from the caller's store");
  const memory = await sandbox().open({ store: { changes: () => Promise.reject(cause), write() {} } });
  await expect(memory.notes()).rejects.toMatchObject({ name: "CarryoverError", code: "unexpected", cause });
});
