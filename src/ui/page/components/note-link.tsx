import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isHostNoteName } from "../../../hosts/names.ts";
import { call, useRevision } from "../library.ts";
import { noteHref, shownScope } from "../route.ts";

let batch: { links: Set<string>; missing: Promise<Set<string>> } | undefined;

/** The links that appear together are checked in one call. If that fails they stay, and opening one shows the cause. */
async function isMissing(link: string): Promise<boolean> {
  if (!batch) {
    const links = new Set<string>();
    const missing = Promise.resolve().then(async () => {
      batch = undefined;
      return new Set(await call("missingNotes", [...links], shownScope()).catch(() => []));
    });
    batch = { links, missing };
  }
  batch.links.add(link);
  return (await batch.missing).has(link);
}

interface Props {
  name: string;
  /** The name comes from a `[[link]]`, so it need not be the note's exact path. */
  isLoose?: boolean;
  children: ComponentChildren;
}

/** A link to a note. It becomes struck-out text if there is no such note. */
export function NoteLink({ name, isLoose, children }: Props) {
  const link = isLoose ? name.replace(/\.md$/, "") : `${name}.md`;
  const [dead, setDead] = useState<string>();
  useEffect(() => {
    if (!isHostNoteName(name)) isMissing(link).then((missing) => setDead(missing ? link : undefined));
  }, [link, useRevision()]);
  if (dead !== link) return <a href={noteHref(name)}>{children}</a>;
  return (
    <s class="muted" title={`There is no note "${name}".`}>
      {children}
    </s>
  );
}
