import { maskChanges, needsMasking } from "../mask.ts";
import type { Change } from "../store.ts";
import type { Query } from "./connection.ts";

const NEWEST_FIRST = "SELECT json FROM carryover_changes WHERE namespace = $1 ORDER BY position DESC LIMIT $2";
const REPLACE = `
  UPDATE carryover_changes c SET json = masked.json, paths = ARRAY(SELECT json_array_elements_text(masked.paths::json))
  FROM unnest($2::text[], $3::text[], $4::text[]) AS masked (id, json, paths)
  WHERE c.namespace = $1 AND c.id = masked.id`;

/**
 * Masks a namespace's history again if it was masked with an older version of the rules for secrets. Every writer
 * does this first, under the lock, so if the newest change is up to date, all of them are.
 */
export async function remaskHistory(query: Query, namespace: string): Promise<void> {
  const outdated = async (limit: number | null): Promise<Change[]> =>
    (await query<{ json: string }>(NEWEST_FIRST, namespace, limit))
      .map(({ json }): Change => JSON.parse(json))
      .filter(needsMasking);
  if ((await outdated(1)).length === 0) return;
  const changes = await maskChanges(await outdated(null));
  const [ids, texts] = [changes.map(({ id }) => id), changes.map((change) => JSON.stringify(change))];
  const paths = changes.map(({ files }) => JSON.stringify(files.map(({ path }) => path)));
  await query(REPLACE, namespace, ids, texts, paths);
}
