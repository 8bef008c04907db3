import type { ProjectSummary } from "../../index.ts";
import { formatAge, withCommas } from "../../system/format.ts";
import { table } from "../../terminal/layout.ts";
import { style, warn } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";

function formatIndexFill({ indexFill }: ProjectSummary): string {
  if (indexFill === null) return "";
  const percent = `${Math.ceil(indexFill * 100)}%`;
  return indexFill > 1 ? style.red(percent) : percent;
}

export default defineCommand({
  summary: "List every project with memory or sessions",
  run: ({ memory }) => memory.projects({ onProblem: warn }),
  render(projects, { short }) {
    if (projects.length === 0) return "No project has notes or sessions yet.";
    const rows = projects.map((project) => [
      project.root
        ? project.root + (project.exists ? "" : style.yellow(" (gone)"))
        : short(project.memoryDir) + style.yellow(" (project unknown)"),
      project.memoryOn ? withCommas(project.notes) : "off",
      formatIndexFill(project),
      withCommas(project.sessions),
      project.lastActive ? formatAge(project.lastActive) : "",
    ]);
    return table(rows, { head: ["Project", "Notes", "Index", "Sessions", "Last active"], right: [1, 2, 3] });
  },
});
