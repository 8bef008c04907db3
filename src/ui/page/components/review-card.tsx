import { useRef, useState } from "preact/hooks";
import type { Decision, EditedItem, ItemDiff, ReviewItem } from "../../../index.ts";
import { count } from "../../../system/format.ts";
import { type Outcome, useAction } from "../actions.ts";
import { decideItem, reopenItem } from "../decisions.ts";
import { keepFocus } from "../keep-focus.ts";
import { currentOwner } from "../library.ts";
import { shortPaths } from "../paths.ts";
import { usePreview } from "../previews.ts";
import { useUnsavedEdit } from "../unsaved-edits.ts";
import { Button, focus, Paged } from "./controls.tsx";
import { DestinationFields } from "./destination-fields.tsx";
import { Dialog } from "./dialog.tsx";
import { FileDiffs } from "./diff.tsx";
import { DiscardButton } from "./discard-button.tsx";
import { Alert, MessageText } from "./messages.tsx";

interface Props {
  item: ReviewItem;
  /** The item is no longer in the queue, and is shown only because it has an unsaved edit. */
  hasLeftQueue?: boolean;
  /** Must remove the card. The focus then goes to the next one, or else to the heading of the section around it. */
  onDone: () => void;
}

const Summary = ({ item: { kind, title, reason, evidence, settled, tokensSaved, shared } }: { item: ReviewItem }) => (
  <>
    <header>
      <span class="tag">{kind}</span>
      <h3 class="grow">
        <MessageText text={title} />
      </h3>
      {tokensSaved && <span class="tag good">saves {count(tokensSaved, "token")}</span>}
      {settled && <span class="muted">decided before</span>}
    </header>
    <p class={shared && "callout warning"}>
      <MessageText text={reason} />
    </p>
    {evidence?.map((quote) => (
      <blockquote>{quote}</blockquote>
    ))}
  </>
);

function PlannedChanges({ diff, isOutdated, path }: { diff?: ItemDiff[]; isOutdated?: boolean; path?: string }) {
  if (!diff) return <p class="muted">Working out the changes…</p>;
  if (diff.length === 0)
    return <p class="muted">Approving this leaves {path ? shortPaths(path) : "every file"} as it is.</p>;
  return (
    <div class="changes" aria-busy={isOutdated}>
      <FileDiffs files={diff} />
    </div>
  );
}

/** One item of the review queue, as an item of an `<ol class="cards">`. */
export function ReviewCard({ item, hasLeftQueue, onDone }: Props) {
  const [unsaved, setUnsaved] = useUnsavedEdit("review", item.id);
  const edit = (fields: Partial<typeof unsaved>): void => setUnsaved({ ...unsaved, ...fields, item });
  const destination = unsaved?.destination ?? (item.scope && { to: item.scope, paths: item.paths });
  const approval: EditedItem = {
    id: item.id,
    text: unsaved?.typed,
    ...(destination && { scope: destination.to, paths: destination.paths ?? [] }),
  };
  const preview = usePreview(item, hasLeftQueue ? undefined : approval);
  const { run, busy, error } = useAction();
  const [isAsking, setAsking] = useState(false);
  const card = useRef<HTMLLIElement>(null);

  function leave(): void {
    const { nextElementSibling, previousElementSibling } = card.current ?? {};
    keepFocus(
      nextElementSibling,
      previousElementSibling,
      card.current?.closest("section")?.querySelector("h2[tabindex]"),
    );
    setUnsaved(undefined);
    onDone();
  }

  async function decide(decision: Decision): Promise<Outcome> {
    const outcome = await decideItem(item, decision);
    leave();
    return unsaved ? { ...outcome, onUndone: restoreEdit } : outcome;
  }

  /** The card stays hidden until the queue has the item again, or it would seem to have left the queue. */
  function restoreEdit(): void {
    onDone();
    setUnsaved(unsaved);
  }

  // The buttons wait until the card has said what would change, which also moves them.
  const isReady = Boolean(preview.diff || preview.error);
  const approve = () => decide({ ...approval, action: "approve" });
  const askOrApprove = () => (item.kind === "erase" ? setAsking(true) : run(approve));

  function approveOnKey(event: KeyboardEvent): void {
    const isInDialog = (event.target as Element).closest("dialog");
    if (!(event.ctrlKey || event.metaKey) || event.key !== "Enter" || isInDialog) return;
    event.preventDefault();
    if (isReady && !event.repeat) askOrApprove();
  }

  function discard(): void {
    setUnsaved(undefined);
    if (hasLeftQueue) leave();
    else keepFocus(card.current);
  }

  return (
    <li class="card proposal" ref={card} tabIndex={-1} aria-busy={busy} onKeyDown={approveOnKey}>
      <Summary item={item} />
      {unsaved?.typed === undefined ? (
        item.text !== undefined && (
          <Paged items={item.text.split("\n")} size={10}>
            {(lines) => <pre>{lines.join("\n")}</pre>}
          </Paged>
        )
      ) : (
        <textarea
          aria-label="Text to write"
          ref={focus}
          readOnly={busy}
          value={unsaved.typed}
          onInput={(event) => edit({ typed: event.currentTarget.value })}
        />
      )}
      {destination && <DestinationFields value={destination} onChange={(to) => edit({ destination: to })} />}
      {hasLeftQueue ? (
        <p class="callout warning" role="alert">
          <strong>This item left the queue while you were editing, so nothing was saved.</strong> Copy your text if you
          want to keep it.
        </p>
      ) : (
        !preview.error && <PlannedChanges {...preview} path={item.scope ? undefined : item.path} />
      )}
      <Alert error={error ?? preview.error} />
      {isAsking && (
        <Dialog title="Erase this session" verb="Erase" action={approve} isFinal onClose={() => setAsking(false)}>
          <p>The archive has the only copy of this session, so this cannot be undone.</p>
        </Dialog>
      )}
      <div class="buttons">
        <Button class="approve" disabled={!isReady} aria-keyshortcuts="Control+Enter Meta+Enter" onClick={askOrApprove}>
          Approve
        </Button>
        {item.text !== undefined && unsaved?.typed === undefined && (
          <Button disabled={!isReady} onClick={() => edit({ typed: item.text })}>
            Edit
          </Button>
        )}
        {item.settled ? (
          <Button onClick={() => run(() => reopenItem(currentOwner(), item, "the decision"))}>
            Return to the queue
          </Button>
        ) : (
          <Button disabled={!isReady} onClick={() => run(() => decide({ id: item.id, action: "reject" }))}>
            Reject
          </Button>
        )}
        {unsaved && <DiscardButton onDiscard={discard} />}
      </div>
    </li>
  );
}
