import { useState } from "preact/hooks";
import type { Decision, Destination, ReviewItem } from "../../../index.ts";
import { type Outcome, useAction } from "../actions.ts";
import { call } from "../library.ts";
import { shortPaths } from "../paths.ts";
import { useUnsavedEdit } from "../unsaved-edits.ts";
import { Button, focus } from "./controls.tsx";
import { DestinationFields } from "./destination-fields.tsx";
import { Dialog } from "./dialog.tsx";
import { Alert, MessageText } from "./messages.tsx";
import { Paged } from "./paged.tsx";

interface Props {
  item: ReviewItem;
  /** It has left the queue, and is shown for the sake of its unsaved edit. */
  hasLapsed: boolean;
  onDone: () => void;
}

export function ReviewCard({ item, hasLapsed, onDone }: Props) {
  const { id, kind, title, reason, path, evidence, settled } = item;
  const [draft, setDraft] = useUnsavedEdit("review", id);
  const edited = draft?.typed;
  const setEdited = (typed = ""): void => setDraft({ item, typed });
  const [destination, setDestination] = useState<Destination | undefined>(
    item.scope && { to: item.scope, paths: item.paths },
  );
  const { run, busy, error } = useAction();

  const [isAsking, setAsking] = useState(false);
  const approve = () => decide("approve");

  async function decide(action: Decision["action"]): Promise<Outcome> {
    const wording = { text: edited, scope: destination?.to, paths: destination && (destination.paths ?? []) };
    const { change } = await call("decide", [{ id, action, ...(action === "approve" && wording) }]);
    setDraft(undefined);
    onDone();
    return { message: `${action === "approve" ? "Approved" : "Rejected"}: ${title}`, change };
  }

  function discard(): void {
    setDraft(undefined);
    if (hasLapsed) onDone();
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
      {hasLapsed && (
        <p class="callout warning" role="alert">
          <strong>This left the queue while you were editing, so nothing was saved.</strong> Copy what you want of your
          text.
        </p>
      )}
      <Alert error={error} />
      {isAsking && (
        <Dialog title="Erase this session" verb="Erase" action={approve} onClose={() => setAsking(false)}>
          <p>The archive holds its only copy, so this cannot be undone.</p>
        </Dialog>
      )}
      <div class="buttons">
        <Button
          class="approve"
          disabled={hasLapsed}
          onClick={() => (kind === "erase" ? setAsking(true) : run(approve))}
        >
          Approve
        </Button>
        {item.text !== undefined && edited === undefined && <Button onClick={() => setEdited(item.text)}>Edit</Button>}
        <Button disabled={hasLapsed} onClick={() => run(() => decide("reject"))}>
          Reject
        </Button>
        {draft && <Button onClick={discard}>Discard my changes</Button>}
      </div>
    </li>
  );
}
