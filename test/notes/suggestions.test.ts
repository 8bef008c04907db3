import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

test("a part of a note's name is answered with the whole name, and forgets nothing", () => {
  const box = sandbox({ "memory/glaze-needs-two-coats.md": "Two coats\n", "memory/kiln.md": "Cone 6\n" });
  const { status, stderr } = box.run(["forget", "Two coats"]);
  expect([status, box.exists("memory/glaze-needs-two-coats.md")]).toEqual([2, true]);
  expect(stderr).toContain("Did you mean glaze-needs-two-coats?");
  expect(box.run(["forget", "wheel"]).stderr).toContain("See `carryover notes`.");
});
