import type { ProjectSummary } from "../../index.ts";
import { age, withCommas } from "../../system/words.ts";
import { table } from "../../terminal/layout.ts";
import { style, warn } from "../../terminal/output.ts";
import { command } from "../command.ts";

function formatIndexFill({ indexFill }: ProjectSummary): string {
  if (indexFill === null) return "";
  const percent = `${Math.ceil(indexFill * 100)}%`;
  return indexFill > 1 ? style.red(percent) : percent;
}

export default command({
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
      project.lastActive ? age(project.lastActive) : "",
    ]);
    return table(rows, { head: ["Project", "Notes", "Index", "Sessions", "Last active"], right: [1, 2, 3] });
  },
});
