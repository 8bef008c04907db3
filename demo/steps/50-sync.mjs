export default function ({ say, show, git, path }) {
  const remote = path("home/notes.git");
  git(["init", "-q", "--bare", remote]);
  say("Send the notes to a private git repository of your own.");
  show(["sync", remote, "--name", "kiln"]);
  say("On another machine, the same command brings them in.");
  show(["sync", remote, "--name", "kiln"], { env: { HOME: path("laptop") } });
}
