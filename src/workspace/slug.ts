import { recordedForm } from "../system/spelling.ts";

const MAX_LENGTH = 200;

/** Makes a slug from a path in the Unicode form that it is given in. */
export function exactSlug(path: string): string {
  const slug = path.replace(/[^a-zA-Z0-9]/g, "-");
  if (slug.length <= MAX_LENGTH) return slug;
  let hash = 0;
  for (let i = 0; i < path.length; i++) hash = (Math.imul(hash, 31) + path.charCodeAt(i)) | 0;
  return `${slug.slice(0, MAX_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** Returns the name of a path's folder under `<config>/projects`. Different paths can have the same slug. */
export const pathToSlug = (path: string): string => exactSlug(recordedForm(path));
