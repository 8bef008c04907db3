import { defineCommand } from "../command.ts";

export default defineCommand({
  summary: "Serve this project's memory as a stdio MCP server (run by your agents)",
  async run({ memory, options }) {
    const [{ serveStdio }, { createServer }] = await Promise.all([
      import("@modelcontextprotocol/server/stdio"),
      import("../../mcp/server.ts"),
    ]);
    serveStdio(() => createServer(memory.workspace(), options.directory !== undefined));
  },
});
