export default function ({ say, show }) {
  say("Save two notes. An agent starts with their index entries from now on.");
  show(["remember", "Invoices are numbered per year"]);
  show(["remember", "Never mock the database in billing tests"]);
  show(["notes"]);
  say("Every change has a diff, and can be undone.");
  show(["forget", "invoices-are-numbered-per-year"]);
  show(["history", "--limit", "1"]);
  show(["undo"]);
}
