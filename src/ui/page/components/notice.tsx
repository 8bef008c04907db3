import { useEffect } from "preact/hooks";
import type { Owner } from "../../calls.ts";
import { notice, type Outcome, undo, useAction } from "../actions.ts";
import { Button } from "./controls.tsx";
import { Alert, MessageText } from "./messages.tsx";

const SHOWN_MS = 6000;

function Toast({ message, change, owner }: Outcome & { owner: Owner }) {
  const { run, error } = useAction();
  useEffect(() => {
    // A notice with an Undo button stays until it is dismissed.
    const timer = change ? undefined : setTimeout(() => notice.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div class="toast">
      {error ? (
        <Alert error={error} />
      ) : (
        <span>
          <MessageText text={message} />
        </span>
      )}
      {change && <Button onClick={() => run(() => undo(owner, change), owner)}>Undo</Button>}
      <Button class="quiet" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
        ×
      </Button>
    </div>
  );
}

export function Notice() {
  const last = notice.use();
  return (
    <aside class="notice" aria-label="Last action" aria-live="polite">
      {last && <Toast key={last} {...last} />}
    </aside>
  );
}
