import type { RelatedBranch, RemoteCopies, Synced, SyncOptions, SyncStatus } from "../../index.ts";
import { errorCode, errorMessage } from "../../system/errors.ts";
import { lines, paragraphs } from "../../terminal/layout.ts";
import { printError } from "../../terminal/output.ts";
import { defineCommand, type Invocation, usageError } from "../command.ts";
import { askToChoose, CONFIRM_OPTIONS, canAsk, confirmPlan } from "../confirm.ts";
import { formatRelatedBranches, formatRemoteCopies, formatSyncReport, formatSyncStatus } from "../format/sync.ts";
import { scopeOption } from "../note-commands.ts";
import { type AllProjects, formatAllProjects, prepareAllProjects } from "../sync-all-projects.ts";
import { formatGlobal, GLOBAL_NOT_SYNCED, type GlobalResult, syncGlobal, syncGlobalIfOn } from "../sync-global.ts";

const OPTIONS = {
  name: { value: "NAME", help: "The project's name on the remote; use the same one on each machine" },
  auto: { help: "From now on, also sync when a session starts and ends" },
  "no-auto": { help: "From now on, sync only when asked" },
  "all-projects": { help: "Sync every enrolled project; with REMOTE, offer to enrol all that have notes" },
  global: { help: "Sync your global notes, CLAUDE.md, rules and the files that they import" },
  status: { help: "Show unsent changes and the last failure, without using the network" },
  stop: { help: "Stop syncing this project; its notes stay, here and on the remote" },
  background: { help: "Never ask for a password, and use a short timeout, as the hooks do" },
  ...CONFIRM_OPTIONS,
} as const;

type SyncCall = Invocation<typeof OPTIONS>;
type OneScope = Synced | AllProjects | { status: SyncStatus | null } | { stopped: RemoteCopies | null };
/** `global` is set if the command covered the global files as well as projects. */
type Result = OneScope & { global?: GlobalResult };

function checkOptions({ args, options }: SyncCall): void {
  const changes = args.length > 0 || options.name !== undefined || options.auto || options["no-auto"];
  const exclusiveGroups = [
    [options.auto, options["no-auto"]],
    [options.name, options["all-projects"] || options.global],
    [options.status, options.stop, changes || options["all-projects"]],
  ];
  if (exclusiveGroups.every((group) => group.filter(Boolean).length < 2)) return;
  throw usageError("Those options cannot be combined.", "See `carryover sync --help`.");
}

/** Offers the remote that all the other projects use, and returns it if the user agrees. */
async function offerSharedRemote({ memory, options, short }: SyncCall): Promise<string | undefined> {
  const [only, other] = await memory.syncRemotes();
  if (!only || other || options.background) return undefined;
  const plan = `This project is not synced yet. Your other projects use ${short(only.label)}.`;
  await confirmPlan(options, plan, "Send its notes there too?");
  return only.address;
}

async function chooseBranch(related: RelatedBranch[]): Promise<string | undefined> {
  printError(formatRelatedBranches(related));
  const joins = related.map(({ name }) => ({ value: name, label: `Yes, join ${name}` }));
  const choices = [{ value: undefined, label: "No, keep the notes separate" }, ...joins];
  return askToChoose<string | undefined>("Is this the same project?", choices, "Nothing was sent.");
}

/** Decides which questions sync may ask. `--yes` never joins a branch, since the user has not seen the choices. */
function allowedQuestions({ options }: SyncCall): SyncOptions {
  if (options.background || !canAsk()) return {};
  return { prompt: true, ...(!options.yes && !options["dry-run"] && !options["all-projects"] && { chooseBranch }) };
}

function syncThisProject(call: SyncCall, syncOptions: SyncOptions): Promise<Synced> {
  const { args, options, memory } = call;
  return memory.sync({ ...syncOptions, name: options.name, remote: args[0] }).catch(async (error) => {
    const remote = errorCode(error) === "not-found" && (await offerSharedRemote(call));
    return remote ? memory.sync({ ...syncOptions, name: options.name, remote }) : Promise.reject(error);
  });
}

async function runSync(call: SyncCall, syncOptions: SyncOptions): Promise<Result> {
  const { options, memory } = call;
  const syncAll = options["all-projects"] && (await prepareAllProjects(call, syncOptions));
  if (options.global && !syncAll) return syncGlobal(call, syncOptions);
  const global = await (options.global ? syncGlobal : syncGlobalIfOn)(call, syncOptions).catch((error) => {
    // A refusal stops the whole command, but a failure of the global files does not stop the projects.
    if (errorCode(error) === "bad-input" || errorCode(error) === "forbidden") throw error;
    return { project: memory.workspace().configDir, error: errorMessage(error) };
  });
  if (syncAll) return { ...(await syncAll()), global };
  try {
    return { ...(await syncThisProject(call, syncOptions)), global };
  } catch (error) {
    if (!global) throw error;
    // The global files can be synced from any folder, so a project that is not synced is no failure.
    if (options.name === undefined && !(await memory.syncStatus())) {
      if (errorCode(error) !== "not-found") printError(`This project was left out. ${call.short(errorMessage(error))}`);
      return { status: null, global };
    }
    printError(formatGlobal(global, call));
    throw error;
  }
}

function formatOneScope(result: OneScope, call: SyncCall): string {
  const { options, short } = call;
  const none = options.global
    ? GLOBAL_NOT_SYNCED
    : "This project is not synced. To start, run `carryover sync REMOTE`.";
  if ("projects" in result) return formatAllProjects(result, call);
  if ("status" in result) return result.status ? formatSyncStatus(result.status, short) : none;
  if ("stopped" in result) {
    const [subject, stopped] = options.global
      ? ["the global notes and instruction files", "The global notes and instruction files are"]
      : ["this project", "This project is"];
    const done = options["dry-run"] ? `Would stop syncing ${subject}.` : `${stopped} no longer synced.`;
    return result.stopped ? lines(done, formatRemoteCopies(result.stopped, short)) : none;
  }
  return formatSyncReport(result, options, short);
}

export default defineCommand({
  summary: "Keep this project's notes the same on all your machines, through git",
  usage: "[REMOTE]",
  details:
    "REMOTE is a private git repository of your own. You only need to give it once, and only notes are sent to it, unless you add --global.",
  options: OPTIONS,
  async run(call): Promise<Result> {
    const { options, memory } = call;
    checkOptions(call);
    const auto = options["no-auto"] ? false : options.auto;
    const syncOptions = { auto, dryRun: options["dry-run"], background: options.background, ...allowedQuestions(call) };
    if (!options.status && !options.stop) return runSync(call, syncOptions);
    const scope = scopeOption(options);
    const global = options.global ? undefined : ((await memory.syncStatus({ scope: "global" })) ?? undefined);
    if (options.status) return { status: await memory.syncStatus(scope), global };
    return { stopped: await memory.stopSync({ ...syncOptions, ...scope }), global };
  },
  render: (result, call) =>
    paragraphs(formatOneScope(result, call), result.global && formatGlobal(result.global, call)),
  exitCode: (result) =>
    [result.global ?? {}, ...("projects" in result ? result.projects : [])].some((one) => "error" in one) ? 2 : 0,
});
