import { useState } from "preact/hooks";
import type { Decision, Destination, ReviewItem } from "../../../index.ts";
import { type Outcome, useAction } from "../actions.ts";
import { call } from "../library.ts";
import { shortPaths } from "../paths.ts";
import { useUnsavedEdit } from "../unsaved-edits.ts";
import { Button, focus, Paged } from "./controls.tsx";
import { DestinationFields } from "./destination-fields.tsx";
import { Dialog } from "./dialog.tsx";
import { Alert, MessageText } from "./messages.tsx";

interface Props {
  item: ReviewItem;
  /** The item is no longer in the queue, and is shown only because it has an unsaved edit. */
  hasLeftQueue: boolean;
  onDone: () => void;
}

export function ReviewCard({ item, hasLeftQueue, onDone }: Props) {
  const { id, kind, title, reason, path, evidence, settled } = item;
  const [unsaved, setUnsaved] = useUnsavedEdit("review", id);
  const edited = unsaved?.typed;
  const setEdited = (typed = ""): void => setUnsaved({ item, typed });
  const [destination, setDestination] = useState<Destination | undefined>(
    item.scope && { to: item.scope, paths: item.paths },
  );
  const { run, busy, error } = useAction();

  const [isAsking, setAsking] = useState(false);
  const approve = () => decide("approve");

  async function decide(action: Decision["action"]): Promise<Outcome> {
    const edits = { text: edited, scope: destination?.to, paths: destination && (destination.paths ?? []) };
    const { change } = await call("decide", [{ id, action, ...(action === "approve" && edits) }]);
    setUnsaved(undefined);
    onDone();
    return { message: `${action === "approve" ? "Approved" : "Rejected"}: ${title}`, change };
  }

  function discard(): void {
    setUnsaved(undefined);
    if (hasLeftQueue) onDone();
  }

  return (
    <li class="card proposal" aria-busy={busy}>
      <header>
        <span class="tag">{kind}</span>
        <h3 class="grow">
          <MessageText text={title} />
        </h3>
        {settled && <span class="muted">decided before</span>}
      </header>
      <p>
        <MessageText text={reason} />
      </p>
      {path && kind === "fix" && <p class="path muted">{shortPaths(path)}</p>}
      {evidence?.map((quote) => (
        <blockquote>{quote}</blockquote>
      ))}
      {edited === undefined ? (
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
          value={edited}
          onInput={(event) => setEdited(event.currentTarget.value)}
        />
      )}
      {destination && <DestinationFields value={destination} onChange={setDestination} />}
      {hasLeftQueue && (
        <p class="callout warning" role="alert">
          <strong>This item left the queue while you were editing, so nothing was saved.</strong> Copy your text if you
          want to keep it.
        </p>
      )}
      <Alert error={error} />
      {isAsking && (
        <Dialog title="Erase this session" verb="Erase" action={approve} onClose={() => setAsking(false)}>
          <p>The archive has the only copy of this session, so this cannot be undone.</p>
        </Dialog>
      )}
      <div class="buttons">
        <Button
          class="approve"
          disabled={hasLeftQueue}
          onClick={() => (kind === "erase" ? setAsking(true) : run(approve))}
        >
          Approve
        </Button>
        {item.text !== undefined && edited === undefined && <Button onClick={() => setEdited(item.text)}>Edit</Button>}
        <Button disabled={hasLeftQueue} onClick={() => run(() => decide("reject"))}>
          Reject
        </Button>
        {unsaved && <Button onClick={discard}>Discard my changes</Button>}
      </div>
    </li>
  );
}
