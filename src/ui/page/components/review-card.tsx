import { useState } from "preact/hooks";
import type { Decision, Destination, ReviewItem } from "../../../index.ts";
import { type Outcome, useAction } from "../actions.ts";
import { call } from "../library.ts";
import { short } from "../place.ts";
import { Alert } from "./alert.tsx";
import { DestinationFields } from "./destination-fields.tsx";
import { focus } from "./focus.ts";
import { Paged } from "./paged.tsx";
import { Words } from "./words.tsx";

export function ReviewCard({ item, onDecided }: { item: ReviewItem; onDecided: () => void }) {
  const { id, kind, title, reason, path, evidence, settled } = item;
  const [edited, setEdited] = useState<string>();
  const [destination, setDestination] = useState<Destination | undefined>(
    item.scope && { to: item.scope, paths: item.paths },
  );
  const { run, busy, error } = useAction();

  async function decide(action: Decision["action"]): Promise<Outcome> {
    const { change } = await call("decide", [
      { id, action, text: edited, scope: destination?.to, paths: destination && (destination.paths ?? []) },
    ]);
    onDecided();
    return { message: `${action === "approve" ? "Approved" : "Rejected"}: ${title}`, change };
  }

  return (
    <li class="card proposal" aria-busy={busy}>
      <header>
        <span class="tag">{kind}</span>
        <h3 class="grow">
          <Words text={title} />
        </h3>
        {settled && <span class="muted">decided before</span>}
      </header>
      <p>
        <Words text={reason} />
      </p>
      {path && kind === "fix" && <p class="path muted">{short(path)}</p>}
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
          value={edited}
          onInput={(event) => setEdited(event.currentTarget.value)}
        />
      )}
      {destination && <DestinationFields value={destination} onChange={setDestination} />}
      <Alert error={error} />
      <div class="buttons">
        <button type="button" class="approve" onClick={() => run(() => decide("approve"))}>
          Approve
        </button>
        {item.text !== undefined && edited === undefined && (
          <button type="button" onClick={() => setEdited(item.text)}>
            Edit
          </button>
        )}
        <button type="button" onClick={() => run(() => decide("reject"))}>
          Reject
        </button>
      </div>
    </li>
  );
}
