import { command } from "../command.ts";

export default command({
  summary: "Where memory lives, and its state",
  run: async ({ memory }) => memory.workspace().autoMemory,
  render: ({ dir }, { short }) => short(dir),
});
