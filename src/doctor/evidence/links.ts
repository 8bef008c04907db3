import { type Reach, traceLinks } from "../../notes/index/reach.ts";
import { type Subject, shared } from "../subject.ts";

export const linksOf = shared(async ({ folder, indexes, notes, unread }: Subject): Promise<Reach> => {
  const files = [...indexes, ...notes, ...unread.map(({ path }) => ({ path, text: "" }))];
  return traceLinks(folder?.dir ?? "", new Map(files.map(({ path, text }) => [path, text])));
});
