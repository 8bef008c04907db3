export default function ({ say, show }) {
  say("Where memory lives for this project.");
  show([]);
  say("What an agent starts with, and what reading a file adds.");
  show(["context", "--touch", "src/api/orders.ts"]);
  say("Why does it keep deploying on Fridays?");
  show(["why", "deploy on a Friday"]);
}
