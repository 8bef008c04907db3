import { useEffect, useState } from "preact/hooks";
import type { Finding, ProjectSummary } from "../../../index.ts";
import { count, withCommas } from "../../../system/format.ts";
import type { Failure } from "../../failure.ts";
import { Heading } from "../components/heading.tsx";
import { Age, Empty, Loaded } from "../components/messages.tsx";
import { Meter } from "../components/meter.tsx";
import { callFor, useQuery } from "../library.ts";
import { abbreviateHome, baseName, projectParam, start } from "../paths.ts";
import { href, type View } from "../route.ts";

type Health = Finding[] | Failure;

/** Checks one project at a time, so that the first rows fill first and leaving the view stops the work. */
function useHealth(projects: ProjectSummary[]): Record<string, Health> {
  const [health, setHealth] = useState<Record<string, Health>>({});
  useEffect(() => {
    const unchecked = projects.flatMap(({ root, exists }) => (exists && root) || []);
    (async () => {
      for (let root = unchecked.shift(); root; root = unchecked.shift()) {
        const found = { [root]: await callFor({ project: root }, "doctor").catch((error: Failure) => error) };
        setHealth((known) => ({ ...known, ...found }));
      }
    })();
    return () => void unchecked.splice(0);
  }, [projects]);
  return health;
}

function HealthTag({ health }: { health?: Health }) {
  if (!health) return <span class="muted">checking…</span>;
  if (!Array.isArray(health)) return <span class="tag error">not checked</span>;
  const tags = (["error", "warning"] as const).flatMap((severity) => {
    const { length } = health.filter((finding) => finding.severity === severity);
    return length > 0 ? <span class={`tag ${severity}`}>{count(length, severity)}</span> : [];
  });
  return tags.length > 0 ? tags : <span class="tag good">healthy</span>;
}

function ProjectRow({ project, health }: { project: ProjectSummary; health?: Health }) {
  const { root, exists, memoryDir, memoryOn, notes, indexFill, sessions, lastActive } = project;
  const linkTo = (view: View): string | undefined =>
    root && exists ? href({ view, project: projectParam(root) }) : undefined;
  return (
    <tr>
      <th scope="row">
        <a href={linkTo("context")}>{root ? baseName(root) : "Unknown project"}</a>{" "}
        {root === start.root && <span class="tag">started here</span>}
        <div class="path muted">{abbreviateHome(root ?? memoryDir)}</div>
      </th>
      <td class="number" data-label="Notes">
        {memoryOn ? <a href={linkTo("notes")}>{withCommas(notes)}</a> : "off"}
      </td>
      <td data-label="Index">{indexFill === null ? <span class="muted">none</span> : <Meter fill={indexFill} />}</td>
      <td class="number" data-label="Sessions">
        <a href={linkTo("sessions")}>{withCommas(sessions)}</a>
      </td>
      <td class="muted">{lastActive && <Age at={lastActive} />}</td>
      <td>
        {exists ? (
          <a class="tags" href={linkTo("review")}>
            <HealthTag health={health} />
          </a>
        ) : (
          <span class="tag warning">folder gone</span>
        )}
      </td>
    </tr>
  );
}

function ProjectTable({ projects }: { projects: ProjectSummary[] }) {
  const health = useHealth(projects);
  if (projects.length === 0) {
    return (
      <Empty title="No project has notes or sessions yet">A project appears here after you use an agent in it.</Empty>
    );
  }
  return (
    <>
      <table class="panel projects">
        <thead class="meta">
          <tr>
            {["Project", "Notes", "Index", "Sessions", "Last active", "Health"].map((name) => (
              <th class={["Notes", "Sessions"].includes(name) ? "number" : ""}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {projects.map((project) => (
            <ProjectRow project={project} health={health[project.root ?? ""]} />
          ))}
        </tbody>
      </table>
      {projects.some(({ exists }) => !exists) && (
        <p class="muted">
          If a project's folder was moved, <code>carryover relink</code> brings its memory along.
        </p>
      )}
    </>
  );
}

export const ProjectsView = () => (
  <div class="page wide">
    <Heading title="Projects" about="Every project on this machine that has memory or sessions, latest first." />
    <Loaded answer={useQuery("projects")}>{(projects) => <ProjectTable projects={projects} />}</Loaded>
  </div>
);
