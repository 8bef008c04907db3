/** Diffs without what differs between a preview and the history: the time in a note, and the history's own fields. */
export const comparable = (diffs) =>
  JSON.stringify(
    diffs.map(({ path, kind, hunks }) => ({ path, kind, hunks })),
    null,
    1,
  ).replace(/\d{4}-[\d-]+T[\d:.]+Z/g, "");
