// Hosts show these as slash commands.
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { quoted } from "../context/recalled.ts";
import { wrapInjected } from "../hosts/own-output.ts";
import type { Memory } from "../memory.ts";

const prompt = (...parts: string[]) => ({
  messages: [{ role: "user" as const, content: { type: "text" as const, text: wrapInjected(parts.join("\n\n")) } }],
});

// The tools need no approval, so they reach notes alone. Instruction files change by a command, which the host asks about.
const SCOPES = `- note: a fact that my agents in this project can look up. Use the remember tool.
- project: an instruction for everyone who works here. Run \`carryover remember --to project TEXT\`.
- local: an instruction for me alone, in this checkout. Run \`carryover remember --to local TEXT\`.
- user: an instruction for me, in every project. Run \`carryover remember --to user TEXT\`.
- rule: an instruction for certain files. Run \`carryover remember --to rule --paths GLOB TEXT\`.`;

export function registerPrompts(server: McpServer, open: () => Promise<Memory>): void {
  server.registerPrompt(
    "remember",
    {
      description: "Remember something, in a scope that you choose",
      argsSchema: z.object({ text: z.string().optional().describe("What to remember") }),
    },
    ({ text }) =>
      prompt(
        text ? `Remember this:\n${quoted(text)}` : "Propose what is worth remembering from this conversation.",
        `Ask me which scope it belongs in, say which you would choose, and then save it there:\n${SCOPES}`,
      ),
  );
  server.registerPrompt("init", { description: "Draft this project's instructions" }, async () => {
    const draft = await (await open()).init({ dryRun: true });
    return prompt(
      `Here is a draft of instructions for ${draft.path}, made from this repository's own files:\n${quoted(draft.text)}`,
      "Check each line against the repository. Add only what an agent could not tell from the code, and keep it short.",
      "If the file exists, propose additions and overwrite nothing. Show me the result before you write it.",
    );
  });
}
