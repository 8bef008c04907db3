// Lays real Node installs out as nvm does, and removes the one that holds carryover while its MCP server is running.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createScratch } from "../../scripts/scratch.mjs";
import { installNode } from "../../scripts/tools.mjs";

const NOTE = "Glaze firing tests hang without the fake clock";

/** Returns the new Node's folder, which is named after its version. */
function addNode(scratch, major) {
  const node = installNode(major);
  const prefix = scratch.path(`home/.nvm/versions/node/${execFileSync(node, ["--version"]).toString().trim()}`);
  fs.cpSync(node, path.join(prefix, "bin/node"));
  const libraries = path.join(node, "../../lib");
  for (const name of fs.readdirSync(libraries).filter((one) => one.includes(".so")))
    scratch.link(path.join(prefix, "lib", name), path.join(libraries, name));
  return prefix;
}

/** `installInto` installs the package globally under a prefix. */
export async function checkRemovedNode(installInto) {
  const scratch = createScratch();
  // No Node is on this PATH, as in an agent that was started before the switch.
  const place = { cwd: scratch.cwd, env: { ...scratch.env, PATH: scratch.path("none") }, encoding: "utf8" };
  const client = new Client({ name: "check", version: "1" });
  const hasRun = (prefix, command) => {
    const cache = scratch.path("home/.carryover/spare-carryover/dist/.cache");
    const engines = fs.existsSync(cache) ? fs.readdirSync(cache) : [];
    return engines.some(
      (name) => name.startsWith(path.basename(prefix)) && fs.existsSync(`${cache}/${name}/${command}`),
    );
  };
  try {
    // Node 20 is added again below, and must not land in the same folder.
    const first = scratch.path("home/.nvm/versions/node/v20.0.0");
    fs.renameSync(addNode(scratch, "20"), first);
    installInto(first);
    for (const args of [
      ["remember", NOTE],
      ["install", "claude-code", "--command-hooks"],
    ])
      execFileSync(path.join(first, "bin/node"), [path.join(first, "bin/carryover"), ...args], place);
    const [{ command }] = JSON.parse(scratch.read("home/.claude/settings.json")).hooks.UserPromptSubmit[0].hooks;
    const server = JSON.parse(scratch.read("home/.claude.json")).mcpServers.carryover;
    const connect = () => client.connect(new StdioClientTransport({ ...server, ...place }));

    async function checkRecall() {
      const event = { hook_event_name: "UserPromptSubmit", prompt: `Why do ${NOTE}?`, cwd: scratch.cwd };
      const input = JSON.stringify({ ...event, session_id: crypto.randomUUID() });
      assert.match(execFileSync("/bin/sh", ["-c", command], { ...place, input }), /fake clock/);
      const hookArguments = { ...event, session_id: crypto.randomUUID(), carryover_host: "claude-code" };
      assert.match((await client.callTool({ name: "hook", arguments: hookArguments })).content[0].text, /fake clock/);
    }

    await connect();
    await checkRecall();
    // From libsql to Node's own SQLite, and back.
    let current = first;
    for (const major of ["26", "20"]) {
      const next = addNode(scratch, major);
      fs.rmSync(current, { recursive: true });
      current = next;
      // The server that was already running leaves the end of a turn to a command, which must start on the other Node.
      const stop = { carryover_host: "claude-code", hook_event_name: "Stop", session_id: major, cwd: scratch.cwd };
      await client.callTool({ name: "hook", arguments: stop });
      if (major === "20") {
        for (let tries = 0; !hasRun(next, "hook") && tries < 600; tries++) await sleep(100);
        assert.ok(hasRun(next, "hook"), "The running server could not start a command.");
      }
      await checkRecall();
      await client.close();
      await connect();
      await checkRecall();
      assert.ok(hasRun(next, "hook"), `The spare copy has no cached code for Node ${major}.`);
    }
  } finally {
    await client.close();
    scratch.remove();
  }
}
