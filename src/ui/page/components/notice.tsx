import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { notice, type ShownOutcome, undo, useAction } from "../actions.ts";
import { keepFocus } from "../keep-focus.ts";
import { Button } from "./controls.tsx";
import { Alert, MessageText } from "./messages.tsx";

const SHOWN_MS = 6000;

/** In a text box, the same keys undo the typing. */
const isUndoKey = ({ key, ctrlKey, metaKey, shiftKey, repeat, target }: KeyboardEvent): boolean =>
  key === "z" &&
  (ctrlKey || metaKey) &&
  !shiftKey &&
  !repeat &&
  !(target as Element).closest("input:not([type=checkbox]), textarea, dialog");

function Toast({ message, change, subject, takeBack, onUndone, owner }: ShownOutcome) {
  const { run, error } = useAction({ keepsNotice: true });
  const toast = useRef<HTMLDivElement>(null);
  const cameFrom = useRef<Element>(null);
  const revert = change ? () => undo(owner, change, subject) : takeBack;
  const undoAction = () =>
    run(async () => {
      const outcome = await revert?.();
      onUndone?.();
      return outcome;
    }, owner);
  useEffect(() => {
    // A notice with an Undo button stays until it is dismissed.
    const timer = revert ? undefined : setTimeout(() => notice.set(undefined), SHOWN_MS);
    // If the action removed the focused control and its view chose no other, Undo is one Tab away.
    if (revert && document.activeElement === document.body) toast.current?.focus();
    return () => clearTimeout(timer);
  }, []);
  useLayoutEffect(() => {
    function undoOnKey(event: KeyboardEvent): void {
      if (!revert || !isUndoKey(event)) return;
      event.preventDefault();
      undoAction();
    }
    addEventListener("keydown", undoOnKey);
    return () => {
      removeEventListener("keydown", undoOnKey);
      if (toast.current?.contains(document.activeElement)) keepFocus(cameFrom.current);
    };
  }, []);
  // The toast takes room from the view.
  useLayoutEffect(() => {
    if (document.activeElement?.matches(":focus-visible:not(main)"))
      document.activeElement.scrollIntoView({ block: "nearest" });
  }, [error]);
  function rememberFocus({ relatedTarget }: FocusEvent): void {
    if (!toast.current?.contains(relatedTarget as Node)) cameFrom.current = relatedTarget as Element;
  }
  return (
    <div class="toast" ref={toast} tabIndex={-1} onFocusIn={rememberFocus}>
      {error ? (
        <Alert error={error} />
      ) : (
        <span class="grow">
          <MessageText text={message} />
        </span>
      )}
      {revert && (
        <Button aria-keyshortcuts="Control+Z Meta+Z" onClick={undoAction}>
          Undo
        </Button>
      )}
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
