const APPROVE =
  "Start Claude Code here and approve outside imports when it asks, or move the file into the working folder.";

/** For each cause, a function from the loader's detail to the reason and, if there is one, the fix. */
const CAUSES = {
  empty: () => ["It is empty, apart from any front matter and comments."],
  "too-large": () => ["It is over 4 MiB.", "Split it, and give the parts path rules."],
  unreadable: (message) => [message, "Make it a regular file that you can read."],
  "not-utf8": () => ["It is not UTF-8 text.", "Save it as UTF-8."],
  "broken-link": () => ["It is a broken symlink.", "Repair or remove the symlink."],
  "wrong-name": (correctName) => ["Nothing loads a file of this name here.", `Rename it to ${correctName}.`],
  excluded: (glob) => [`It matches ${glob}.`, "Remove that pattern from claudeMdExcludes."],
  "not-text": () => ["Only a file with no extension or a known text extension loads.", "Give it the extension .md."],
  "switched-off": (by) => [`${by} switches instruction files off.`, `Start without ${by}.`],
  "source-off": (source) => [`--setting-sources leaves out ${source}.`, `Add ${source} to --setting-sources.`],
  "add-dir-off": (name) => [`An added folder's instructions load only with ${name}=1.`, `Set ${name}=1.`],
  "main-checkout": () => ["It is in the main checkout, and this worktree has its own copy of what is committed."],
  "other-config": (dir) => [`CLAUDE_CONFIG_DIR makes ${dir} the user's folder instead.`, "Move it there."],
  "managed-only": (file) => [`instructionFiles is managed-only in ${file}.`, "Change that setting."],
  "agents-off": (file) => [`instructionFiles in ${file} leaves AGENTS.md out.`, "Change that setting."],
  shadowed: (file) => [`AGENTS.md loads only where there is no Claude file, and there is ${file}.`],
  "same-text": (file) => [`The same text loads from ${file}.`],
  "already-read": () => ["The agent has read this file itself, so it is not sent again."],
  "linked-outside": () => ["It is a symlinked rule whose target is outside the working folder.", APPROVE],
  "import-outside": () => ["It is imported from outside the working folder, which has not been approved.", APPROVE],
  "outside-on-touch": () => [
    "It is outside the working folder, and approval does not cover files that load when a matching file is opened.",
    "Move it into the working folder, or import it from a file that loads at the start.",
  ],
  "import-missing": () => [
    "It is imported, but there is no such file.",
    "Correct the path, which is relative to the importing file's folder.",
  ],
  "import-folder": () => [
    "It is a folder, and only files can be imported.",
    "Import each file, or move them to .claude/rules.",
  ],
  "import-too-deep": () => ["It is more than four imports deep.", "Import it from a file nearer the top."],
  "import-in-code": () => [
    "Its @path is inside code or HTML, or has no space before it, so it is not imported.",
    "To import it, write @path in plain text, after a space.",
  ],
  "memory-off": (by) => [
    `Auto memory is off (${by}).`,
    "Change that, or run `carryover on`. If the project's settings decided it, run `carryover on --project`.",
  ],
  untrusted: () => [
    "It is outside the project, and a repository that you have not trusted points to it.",
    "If you trust this repository, run `carryover trust` in it.",
  ],
  "not-installed": (host) => [
    "The agent does not load this text by itself, and carryover is not installed there.",
    `Run \`carryover install ${host}\`.`,
  ],
  "host-untrusted": (file) => [`${file} marks this project as untrusted.`, "If you trust the project, change that."],
  "host-hidden": (file) => [`${file} hides it from this agent.`, "To load it, remove that override or setting."],
  "does-not-fit": (bytes) => [
    `It does not fit in the hook's ${bytes} bytes, so the agent is only told to read it.`,
    "Shorten it, or move parts of it to rules with `paths`.",
  ],
  "no-home": () => ["There is no home folder, so there are no user instructions, settings or notes.", "Set HOME."],
  "bad-settings": (message) => [message, "Repair it: until then, Claude Code ignores it."],
} satisfies Record<string, (detail: string) => [string, string?]>;

export type SkipCause = keyof typeof CAUSES;

export type SkipReason = [cause: SkipCause, detail?: string, fix?: string];

export function describeSkipReason([cause, detail = "", ownFix]: SkipReason): {
  cause: SkipCause;
  reason: string;
  fix?: string;
} {
  const [reason, fix = ownFix] = CAUSES[cause](detail) as [string, string?];
  return { cause, reason, ...(fix && { fix }) };
}
