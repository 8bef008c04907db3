import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Outcome, useAction } from "../actions.ts";
import { Alert } from "./alert.tsx";

interface Props {
  title: string;
  /** The words on the button. Without `action`, it is disabled. */
  verb: string;
  action?: () => Promise<Outcome>;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, verb, action, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { run, error } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function submit(event: Event): void {
    event.preventDefault();
    if (action) run(action);
  }
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <Alert error={error} />
        <div class="buttons">
          <button type="submit" class="primary" disabled={!action}>
            {verb}
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
