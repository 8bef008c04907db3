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
  say("Memory goes stale. Find what no longer loads, or would mislead the agent.");
  show(["doctor"], { status: 1 });
  say("Get a verdict for each note.");
  show(["audit"]);
  say("Approve all items of some kinds at once. In a terminal, `review` asks about each item.");
  show(["review", "--approve", "fix,merge,drop", "--yes"]);
}
