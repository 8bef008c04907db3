import { fileURLToPath } from "node:url";
import { print, printError, style } from "../../terminal/output.ts";
import { parseWholeNumber } from "../arguments.ts";
import { defineCommand, usageError } from "../command.ts";

const MAX_PORT = 65_535;

export default defineCommand({
  summary: "View and edit your memory in a browser",
  details: "It serves a page to this machine only, until you press Ctrl-C. The address includes a token for this run.",
  options: {
    "no-open": { help: "Print the address, and do not open a browser" },
    port: { value: "N", help: "Listen on this port (default: any free one)" },
  },
  async run({ memory, options }) {
    const port = parseWholeNumber("port", options.port);
    if (port && port > MAX_PORT) throw usageError(`--port takes a number up to ${MAX_PORT}, not ${port}.`);
    const workspace = memory.workspace();
    const { serve } = await import("../../ui/server.ts");
    const buildDir = fileURLToPath(new URL("../ui", import.meta.url));
    const server = await serve(workspace, buildDir, port);
    const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
    print(server.address);
    printError(style.dim("Serving your memory to this machine only. Press Ctrl-C to stop."));
    if (!options["no-open"]) {
      const { openBrowser } = await import("../../ui/open-browser.ts");
      openBrowser(server.singleUseAddress, workspace.env, () =>
        printError("No browser could be opened. Open the address above yourself."),
      );
    }
    await stopped;
    await server.close();
  },
});
