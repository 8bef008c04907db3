import { useEffect, useState } from "preact/hooks";
import type { CacheProgress } from "../../../system/progress.ts";
import { readProgress } from "../library.ts";

const POLL_MS = 300;
const LABELS: Record<CacheProgress["task"], string> = {
  "index-sessions": "Indexing past sessions",
  "index-notes": "Indexing notes",
  "check-notes": "Reading notes",
};

/** Shows a bar for each cache that is being built. Most calls are answered before it first asks. */
export function Progress() {
  const [tasks, setTasks] = useState<CacheProgress[]>([]);
  useEffect(() => {
    const timer = setTimeout(() => readProgress().then(setTasks), POLL_MS);
    return () => clearTimeout(timer);
  }, [tasks]);
  return (
    <>
      {tasks.map(({ task, done, total }) => (
        <p class="progress" key={task}>
          {LABELS[task]} <progress aria-label={LABELS[task]} value={done} max={total} />
          {Math.floor((100 * done) / total)}%
        </p>
      ))}
    </>
  );
}
