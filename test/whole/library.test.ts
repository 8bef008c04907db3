import { expect, test } from "vitest";
import { CarryoverError } from "../../src/index.ts";
import { sandbox } from "../support/sandbox.ts";

test("whatever a method is given, it throws nothing but a CarryoverError", async () => {
  const memory = await sandbox({ "memory/a.md": "A note" }).open();
  const errors = [];
  for (const name of Object.keys(memory).filter((one) => one !== "workspace")) {
    for (const args of [[null], [7, 7]]) await memory[name](...args).catch((error) => errors.push(error));
  }
  expect(errors.length).toBeGreaterThan(20);
  expect(errors.filter((error) => !(error instanceof CarryoverError && error.code))).toEqual([]);
});
