import { formatFiles, listNonUtf8Paths } from "../../context/files-for-model.ts";
import type { Context, PastContext } from "../../index.ts";
import { printError } from "../../terminal/output.ts";
import { defineCommand, usageError } from "../command.ts";
import { formatContext, UNTRUSTED_NOTICE } from "../format/context.ts";
import { formatPastContext } from "../format/past-context.ts";
import { formatSections } from "../format/sections.ts";
import { chooseHost, LAUNCH_OPTIONS, toMemoryOptions, warnOfMissingFolders } from "../launch-options.ts";

export default defineCommand({
  summary: "Show which files an agent loads at the start, loads later, or skips",
  usage: "[ID]",
  options: {
    prompt: { help: "Print the loaded text as a model receives it" },
    sections: { help: "Show the tokens for each heading of what loads at the start" },
    session: { help: "Show what a past Claude Code session really loaded: session ID, or else the latest" },
    nested: { help: "With --json, also search subfolders, as the text output always does" },
    ...LAUNCH_OPTIONS,
  },
  open: toMemoryOptions,
  async run({ memory, args: [id], options }): Promise<Context | PastContext> {
    const { touch, nested, json, prompt, session, sections } = options;
    if (sections && (session || prompt))
      throw usageError("--sections cannot be combined with --session or --prompt.", "Give only one of them.");
    const host = chooseHost(options);
    if (session && host && host !== "claude-code")
      throw usageError("--session shows only Claude Code's sessions.", "Leave out --session or --host.");
    if (session) return memory.pastContext(id);
    if (id) throw usageError(`Unexpected argument "${id}".`, "Use --touch for a file, or --session for a session.");
    if (options["add-dir"]) warnOfMissingFolders(memory);
    const context = await memory.context({
      touch,
      nested: nested || !(json || prompt || sections),
      forModel: prompt,
      host,
      sections,
    });
    if (!prompt) return context;
    const { maskSecrets } = await import("../../secrets/index.ts");
    for (const file of context.files) file.content = await maskSecrets(file.content);
    return context;
  },
  render(context, { options, short }) {
    if ("sessionId" in context) return options.prompt ? formatFiles(context.files) : formatPastContext(context, short);
    if (context.sections?.length) return formatSections(context.sections, short);
    if (!options.prompt) return formatContext(context, short);
    const untrusted = [
      ...context.files.filter((file) => file.untrusted),
      ...context.skipped.filter(({ cause }) => cause === "untrusted"),
    ];
    const withheld = untrusted.map((file) => short(file.path));
    if (withheld.length > 0) printError(`Left out as untrusted: ${withheld.join(", ")}\n${UNTRUSTED_NOTICE}`);
    const nonUtf8 = listNonUtf8Paths(context).map(short);
    if (nonUtf8.length > 0) printError(`Left out as not UTF-8 text: ${nonUtf8.join(", ")}`);
    for (const { cause, reason } of context.skipped)
      if (cause === "bad-settings") printError(`Ignored: ${short(reason)}`);
    return formatFiles([...context.files, ...context.added]);
  },
});
