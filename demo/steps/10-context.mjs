export default function ({ say, show }) {
  say("See where this project's memory is.");
  show([]);
  say("See what an agent starts with, and what reading a file adds.");
  show(["context", "--touch", "src/api/orders.ts"]);
  say("Why does it keep deploying on Fridays?");
  show(["why", "deploy on a Friday"]);
}
