export default function ({ say, show, write, run }) {
  for (const text of [
    "Seed the shop with `scripts/seed.sh`",
    "Glaze tests need the fake clock",
    "The fake clock is needed by glaze tests",
  ])
    run(["remember", text]);
  write({
    "repo/.claude/rules/billing.md": "---\nglobs: src/billing/**\n---\nCheck totals with `npm run reconcile`.\n",
  });
  say("Memory rots. What no longer reaches the agent, or would mislead it?");
  show(["doctor"], { status: 1 });
  say("A verdict for each note.");
  show(["audit"]);
  say("Approve whole kinds at once. In a terminal, `review` asks about each item.");
  show(["review", "--approve", "fix,merge,drop", "--yes"]);
}
