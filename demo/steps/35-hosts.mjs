export default function ({ say, show, cwd }) {
  say("Give the same memory to Codex.");
  show(["install", "codex"]);
  say("Codex knows no path rules. When it reads a file, the hook hands over the one that matches.");
  const event = {
    hook_event_name: "PostToolUse",
    session_id: "demo",
    cwd,
    tool_input: { command: "cat src/api/orders.ts" },
  };
  show(["hook", "codex"], { input: JSON.stringify(event) });
}
