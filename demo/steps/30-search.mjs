import fs from "node:fs";
import { writeSession } from "../../scripts/sessions/write.mjs";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

export default function ({ say, show, home, cwd }) {
  const old = writeSession(home, {
    cwd,
    at: daysAgo(35),
    steps: [
      { user: "Invoices are a cent off when an order has a discount." },
      { edit: "src/billing/invoice.ts" },
      { assistant: "Each line was rounded before the discount. Now only the total is rounded, in applyDiscount." },
    ],
  });
  fs.utimesSync(old.path, daysAgo(35), daysAgo(35));
  writeSession(home, {
    host: "codex",
    cwd,
    at: daysAgo(3),
    steps: [{ user: "Add a discount code for the spring sale." }, { assistant: "SPRING takes 10% off." }],
  });

  say("List the past sessions of every agent. No indexing step is needed.");
  show(["sessions"]);
  say("Keep them after Claude Code's 30-day clean-up.");
  show(["archive", "on"]);
  fs.rmSync(old.path);
  say("The older transcript is now deleted. How did we fix that?");
  show(["search", "how did we fix the rounding of discounts?"]);
}
