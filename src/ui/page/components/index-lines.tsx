import { useLayoutEffect, useRef } from "preact/hooks";
import type { IndexReport } from "../../../index.ts";
import { findLinks } from "../../../markdown/links.ts";
import { INDEX_LIMITS } from "../../../notes/index/limits.ts";
import { count, withCommas } from "../../../system/format.ts";
import { href } from "../route.ts";
import { Paged } from "./controls.tsx";
import { linkedNote } from "./markdown.tsx";
import { Meter } from "./meter.tsx";
import { NoteLink } from "./note-link.tsx";

function IndexLine({ text }: { text: string }) {
  const [link] = findLinks(text);
  const note = link && linkedNote(link.target, "");
  if (!note) return <li class={text.startsWith("#") ? "title" : ""}>{text}</li>;
  return (
    <li>
      {text.slice(0, link.start).replace(/^[-*+] /, "")}
      <NoteLink name={note}>{link.label}</NoteLink>
      {text.slice(link.end)}
    </li>
  );
}

export function IndexLines({ index, content }: { index: IndexReport; content: string }) {
  const { fill, lines, chars, cut, derived } = index;
  const [scroller, cutMarker] = [useRef<HTMLDivElement>(null), useRef<HTMLParagraphElement>(null)];
  useLayoutEffect(() => {
    if (cut && scroller.current && cutMarker.current)
      scroller.current.scrollTop = cutMarker.current.offsetTop - scroller.current.clientHeight / 2;
  }, [cut?.line]);
  const list = (texts: string[]) => texts.map((text) => <IndexLine text={text} />);
  return (
    <div class="panel index">
      <header>
        <Meter fill={fill} />
        <span class="muted grow">
          {withCommas(lines)} of {INDEX_LIMITS.lines} lines · {withCommas(chars)} of {withCommas(INDEX_LIMITS.chars)}{" "}
          characters
        </span>
        {!derived && <a href={href({ view: "notes", name: "MEMORY", tab: "edit" })}>Edit</a>}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="sheet" ref={scroller} tabIndex={0} aria-label="Lines of the index">
        <ol>{list(content.split("\n"))}</ol>
        <p class={`stop ${cut ? "error" : ""}`} ref={cutMarker}>
          {cut
            ? `Loading stops here. The agent never sees ${count(cut.lines.length, "line")}, from line ${cut.line} on.`
            : `All of it loads. Loading stops after ${count(INDEX_LIMITS.lines - lines, "more line")} or ${count(INDEX_LIMITS.chars - chars, "more character")}.`}
        </p>
        <Paged items={cut?.lines ?? []} size={200}>
          {(shown) => <ol class="cut">{list(shown)}</ol>}
        </Paged>
      </section>
    </div>
  );
}
