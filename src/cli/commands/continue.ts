import { HOSTS } from "../../hosts/index.ts";
import { checkHostName, HOST_NAMES, type HostName } from "../../hosts/names.ts";
import type { Handoff } from "../../index.ts";
import { clip, shellQuote } from "../../system/format.ts";
import { findProgram } from "../../system/programs.ts";
import { isTerminal, printError, warn } from "../../terminal/output.ts";
import { defineCommand, usageError } from "../command.ts";
import { askToChoose, canAsk } from "../confirm.ts";
import { createProgressReporter } from "../indexing.ts";

/** The start of a session's id in any host. */
const SESSION_ID = /^(?:[\da-f]{4}|ses_)/;

const describe = ({ title, sessionId, host }: Handoff): string =>
  `"${clip(title || sessionId, 60)}" (${HOSTS[host].label})`;

/** Returns undefined if the user wants the brief printed. */
async function chooseHost(handoff: Handoff): Promise<HostName | undefined> {
  const installed = Object.values(HOSTS).filter(({ program }) => findProgram(program, process.env));
  if (installed.length === 0) return undefined;
  printError(describe(handoff));
  const hosts = installed.map(({ name, label }) => ({
    value: name,
    label: name === handoff.host && handoff.resume ? `${label}, which resumes it` : label,
  }));
  const choices = [...hosts, { value: undefined, label: "Only print the brief" }];
  return askToChoose<HostName | undefined>("Where do you want to continue?", choices, "Nothing was started.");
}

export default defineCommand({
  summary: "Continue the latest session in any agent",
  usage: "[HOST] [ARGUMENT…]",
  details: [
    `HOST is one of ${HOST_NAMES.join(", ")}. Arguments after \`--\` go to it.`,
    "The session's own host resumes it. Another starts on a brief of it.",
  ],
  options: {
    session: { value: "ID", help: "Continue this session, of any project; a prefix of the id is enough" },
    print: { help: "Print the brief, and start nothing" },
    fresh: { help: "Start on the brief even if the host could resume the session" },
  },
  async run({ args: [name, ...moreArgs], options: { session, print, json, fresh }, memory, short }) {
    if (name && session === undefined && SESSION_ID.test(name))
      throw usageError(`"${name}" is not a host.`, `To continue that session, use --session ${shellQuote(name)}.`);
    const named = name === undefined ? undefined : checkHostName(name);
    const allProjects = session !== undefined && session !== "latest";
    const handoff = await memory.handoff(session, {
      allProjects,
      onProgress: createProgressReporter(),
      onProblem: warn,
    });
    if (print || json) return handoff;
    const host = named ?? (canAsk() && isTerminal("stdout") ? await chooseHost(handoff) : undefined);
    if (!host) return handoff;

    const { prepareLaunch } = await import("../../transcripts/handoff/launch.ts");
    const { runHost } = await import("../run-host.ts");
    const workspace = memory.workspace();
    await memory.close();
    const launch = prepareLaunch(workspace, handoff, host, fresh);
    const action = launch.isResume ? "Resuming" : `Starting ${HOSTS[host].label} on the brief of`;
    printError(`${action} ${describe(handoff)}${launch.cwd === workspace.cwd ? "" : ` in ${short(launch.cwd)}`}.`);
    return runHost(launch, moreArgs);
  },
  render: ({ text }) => text,
});
