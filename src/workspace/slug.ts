const MAX_LENGTH = 200;

/** Returns the name of a path's folder under `<config>/projects`. Different paths can have the same slug. */
export function pathToSlug(path: string): string {
  const slug = path.replace(/[^a-zA-Z0-9]/g, "-");
  if (slug.length <= MAX_LENGTH) return slug;
  let hash = 0;
  for (let i = 0; i < path.length; i++) hash = (Math.imul(hash, 31) + path.charCodeAt(i)) | 0;
  return `${slug.slice(0, MAX_LENGTH)}-${Math.abs(hash).toString(36)}`;
}
