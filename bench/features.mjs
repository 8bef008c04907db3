// How each interface asks for each feature. `call` is a library method with its arguments, which the page may also offer.
// `tool` and `prompt` are for the MCP server. `prepare` is not timed. `id` is new on each run.
import fs from "node:fs";

const DECLINE = { confirm: () => false };

export function listFeatures(sample, memory) {
  const { name, description } = sample.notes[0];
  const words = description.split(" ").slice(2, 6).join(" ");
  const session = sample.sessions[0].id;
  const file = "src/m3/a.ts";
  const save = (id) => memory.remember(`Order ${id} ships from the north depot`, { name: id });
  const [other, removed] = [sample.path("other"), sample.path("removed")];
  return {
    Overview: () => ({ command: [], call: ["overview"] }),
    "What loads": () => ({ command: ["context"], call: ["context", { nested: true }] }),
    "What loads in another agent": () => ({
      command: ["context", "--host", "codex"],
      call: ["context", { host: "codex" }],
    }),
    "Tokens for each section": () => ({ command: ["context", "--sections"], call: ["context", { sections: true }] }),
    "What a session loaded": () => ({ command: ["context", "--session"], call: ["pastContext"] }),
    "Why a file loads": () => ({ command: ["why", "CLAUDE.md"], call: ["why", "CLAUDE.md"] }),
    "Why words reach the agent": () => ({ command: ["why", words], call: ["why", words] }),
    "List notes": () => ({ command: ["notes"], call: ["notes"] }),
    "Count the uses of notes": () => ({ call: ["usage"] }),
    "Read a note": () => ({ command: ["notes", name], call: ["note", name], tool: ["read", { name }] }),
    Search: () => ({ command: ["search", words], call: ["search", words], tool: ["search", { query: words }] }),
    "Recall notes": () => ({ call: ["recall", description] }),
    "Recall sessions": () => ({ call: ["recallSessions", description] }),
    "List sessions": () => ({ command: ["sessions"], call: ["sessions", { limit: 20 }], tool: ["search", {}] }),
    "Sessions that edited a file": () => ({ command: ["sessions", "--file", file], call: ["sessions", { file }] }),
    "The session of a commit": () => ({
      command: ["sessions", "--commit", "HEAD"],
      call: ["sessions", { commit: "HEAD" }],
    }),
    "Read a session": () => ({ command: ["sessions", session], call: ["session", session] }),
    "Write the brief": () => ({
      command: ["continue", "--print"],
      call: ["handoff"],
      tool: ["read", { session: "latest" }],
    }),
    "List projects": () => ({ command: ["projects"], call: ["projects"] }),
    "The archive's status": () => ({ command: ["archive"], call: ["archive"] }),
    "Start your own agent": () => ({ call: ["startSession", { transcript: false }] }),
    Doctor: () => ({ command: ["doctor"], call: ["doctor"] }),
    Audit: () => ({ command: ["audit"], call: ["audit"], prompt: "audit" }),
    Learn: () => ({ command: ["learn"], call: ["learn"], prompt: "learn" }),
    Review: () => ({ command: ["review"], call: ["review"] }),
    "Draft instructions": () => ({ command: ["init", "--dry-run"], call: ["init", { dryRun: true }], prompt: "init" }),
    Remember(id) {
      const text = `Invoice ${id} is numbered by year`;
      return { command: ["remember", text], call: ["remember", text], tool: ["remember", { text }] };
    },
    "Add an instruction": (id) => ({
      command: ["remember", `Run check ${id} first`, "--to", "local"],
      call: ["instruct", `Run check ${id} first`, { to: "local" }],
    }),
    Forget: (id) => ({
      prepare: () => save(id),
      command: ["forget", id],
      call: ["forget", id],
      tool: ["forget", { name: id }],
    }),
    "Forget forever": (id) => ({
      prepare: () => save(id),
      command: ["forget", id, "--forever", "--yes"],
      call: ["erase", id],
    }),
    Promote: (id) => ({
      prepare: () => save(id),
      command: ["promote", id, "--to", "local"],
      call: ["promote", id, { to: "local" }],
    }),
    Move: (id) => ({
      prepare: () => save(id),
      command: ["move", id, "--project", other],
      call: ["move", id, other],
    }),
    async Undo(id) {
      const { change } = await save(id);
      return { command: ["undo", change], call: ["undo", change] };
    },
    History: () => ({ command: ["history"], call: ["history", { limit: 50 }] }),
    Install: () => ({
      prepare: () => memory.uninstall({ hosts: ["gemini"] }),
      command: ["install", "gemini"],
      call: ["install", { hosts: ["gemini"] }],
    }),
    Uninstall: () => ({
      prepare: () => memory.install({ hosts: ["gemini"] }),
      command: ["uninstall", "gemini"],
      call: ["uninstall", { hosts: ["gemini"] }],
    }),
    Trust: () => ({ prepare: () => memory.setTrust(false), command: ["trust"], call: ["setTrust", true] }),
    "Sync one edit": (id) => ({
      prepare: () => fs.appendFileSync(sample.path(`memory/${name}.md`), `It was checked for ${id}.\n`),
      command: ["sync", sample.path("remote.git")],
      call: ["sync", { remote: sample.path("remote.git") }],
    }),
    "Plan a sweep": () => ({ command: ["sweep", "--dry-run"], call: ["sweep", DECLINE] }),
    "Plan a purge": () => ({ command: ["purge", "--dry-run"], call: ["purge", DECLINE] }),
    "Plan a relink": () => ({ command: ["relink", removed, "--dry-run"], call: ["relink", removed, DECLINE] }),
    // This comes last, because an interface that lacks it leaves auto memory off.
    "Switch on": () => ({ prepare: () => memory.setAutoMemory(false), command: ["on"], call: ["setAutoMemory", true] }),
  };
}
