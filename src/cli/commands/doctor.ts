import { count } from "../../system/format.ts";
import { lines, paragraphs } from "../../terminal/layout.ts";
import { print, printError } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { checkFailOn, failsBuild } from "../fail-on.ts";
import { formatFindings, formatGitHubAnnotation, formatSummary } from "../format/findings.ts";
import { AGENT_OPTION, GLOBAL_OPTION, scopeOption, undoHint } from "../note-commands.ts";

export default defineCommand({
  summary: "Find memory that does not load, leaks a secret or is out of date",
  details: [
    "Exits with 1 if there is an error. To silence a finding, put <!-- carryover-ignore CODE --> on its line or",
    "the one above, or <!-- carryover-ignore-file CODE --> anywhere in its file.",
  ],
  options: {
    fix: { help: "Apply the automatic repairs" },
    strict: { help: "Exit with 1 on warnings too" },
    "fail-on": { value: "CODES", help: "Exit with 1 only on these codes or severities, separated by commas" },
    format: { value: "FORMAT", choices: ["text", "github"], help: "Output format; github annotates a pull request" },
    "all-projects": { help: "Check every project on this machine" },
    transcripts: { help: "Also look for secrets in past sessions and history.jsonl" },
    ...CONFIRM_OPTIONS,
    ...GLOBAL_OPTION,
    ...AGENT_OPTION,
  },
  async run({ memory, options, short }) {
    await checkFailOn(options);
    const scope = { allProjects: options["all-projects"], transcripts: options.transcripts, ...scopeOption(options) };
    const findings = await memory.doctor(scope);
    const repairable = options.fix ? findings.filter((finding) => finding.repairable) : [];
    if (repairable.length === 0) return findings;
    const plan = paragraphs("This will repair:", formatFindings(repairable, short, Infinity));
    if (!(await confirmPlan(options, plan, "Repair them?"))) return findings;
    for (const { project, findings: repaired, change, agent = options.agent } of await memory.repair(scope)) {
      const codes = [...new Set(repaired.map(({ code }) => code))].join(", ");
      const where = scope.allProjects ? ` in ${project}` : "";
      const undoOptions = { ...options, agent, ...(scope.allProjects && { directory: project }) };
      const report = lines(
        `Repaired ${count(repaired.length, "finding")}${where}: ${codes}.`,
        ...repaired.map(({ removes }) => removes && `Removed: ${removes}`),
        undoHint(change, undoOptions),
      );
      (options.json ? printError : print)(`${report}\n`);
    }
    return memory.doctor(scope);
  },
  render(findings, { options, memory, short }) {
    if (options.fix && options["dry-run"]) {
      const repairable = findings.filter((finding) => finding.repairable);
      return repairable.length > 0
        ? paragraphs("This would repair:", formatFindings(repairable, short, Infinity))
        : "There is nothing that --fix can repair.";
    }
    if (options.format !== "github")
      return paragraphs(formatFindings(findings, short), formatSummary(findings, options));
    const { checkout } = memory.workspace();
    return lines(
      ...findings.map((one) => formatGitHubAnnotation(one, checkout, short)),
      formatSummary(findings, options),
    );
  },
  exitCode: (findings, { options }) => Number(findings.some((finding) => failsBuild(finding, options))),
});
