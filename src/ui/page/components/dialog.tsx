import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Outcome, useAction } from "../actions.ts";
import { Button } from "./controls.tsx";
import { Alert } from "./messages.tsx";

interface Props {
  title: string;
  /** The label of the submit button, which is disabled if there is no `action`. */
  verb: string;
  action?: () => Promise<Outcome>;
  /** The action cannot be undone, so the focus starts on Cancel. */
  isFinal?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** A shortcut of the card or form behind the dialog, such as Ctrl-Enter, must not run. */
const keepKeysInside = (event: Event): void => event.stopPropagation();

export function Dialog({ title, verb, action, isFinal, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { run, error } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function submit(event: Event): void {
    event.preventDefault();
    if (action) run(action);
  }
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} onKeyDown={keepKeysInside}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <Alert error={error} />
        <div class="buttons">
          <button type="submit" class="primary" disabled={!action}>
            {verb}
          </button>
          <Button autofocus={isFinal} onClick={() => dialog.current?.close()}>
            Cancel
          </Button>
        </div>
      </form>
    </dialog>
  );
}
