export default function ({ say, show, cwd }) {
  say("Give the same memory to Codex.");
  show(["install", "codex"]);
  say("Codex has no path-scoped rules. When it reads a file, the hook gives it the rule that matches.");
  const event = {
    hook_event_name: "PostToolUse",
    session_id: "demo",
    cwd,
    tool_input: { command: "cat src/api/orders.ts" },
  };
  show(["hook", "codex"], { input: JSON.stringify(event) });
}
