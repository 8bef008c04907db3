import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Hunk } from "../../../changes/store.ts";
import type { Edited } from "../../../notes/edit.ts";
import { findEditingMistake } from "../../../notes/split.ts";
import type { Failure } from "../../failure.ts";
import { describeFolding, type Outcome, useAction } from "../actions.ts";
import { diffEditorText, toEditorText, toFileText } from "../editor-text.ts";
import { call, useQuery } from "../library.ts";
import { replaceRoute, route, shownScope } from "../route.ts";
import { useUnsavedNote } from "../unsaved-edits.ts";
import { Button, onSaveKey } from "./controls.tsx";
import { Diff } from "./diff.tsx";
import { DiscardButton } from "./discard-button.tsx";
import { Alert, Loaded, NotSaved } from "./messages.tsx";

/** What a save found in place of the text that editing began with. */
type OnDisk = { text: string; hunks: Hunk[] } | "gone";

/** An agent may rewrite all the front matter, and its change to the text comes after that. */
const CONFLICT_LINES = 40;

const codeOf = (failure: unknown): Failure["code"] => (failure as Failure).code;

const DiskWarning = ({ onDisk }: { onDisk: OnDisk }) =>
  onDisk === "gone" ? (
    <NotSaved>
      <strong>This note was deleted or renamed while you were editing, so nothing was saved.</strong> You can keep your
      text as a new note with the old name.
    </NotSaved>
  ) : (
    <NotSaved>
      <strong>This file changed on disk while you were editing, so nothing was saved.</strong> Copy any part of that
      change that you want to keep into your text. If you then save, the version on disk stays in the history.
      <Diff hunks={onDisk.hunks} size={CONFLICT_LINES} />
    </NotSaved>
  );

/** Edits a file's whole text. If the file changed on disk meanwhile, or the text looks wrong, it asks before saving. */
export function Editor({ name }: { name: string }) {
  const file = useQuery("openText", name, shownScope());
  const [unsaved, setEdit] = useUnsavedNote(name);
  const [onDisk, setOnDisk] = useState<OnDisk>();
  const [warning, setWarning] = useState<string>();
  const { run, busy, error } = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  const opened = file.value && { path: file.value.path, shown: file.value.text, typed: toEditorText(file.value.text) };
  const edit = unsaved ?? opened;
  useLayoutEffect(() => box.current?.focus(), [!edit]);
  if (!edit) return <Loaded answer={file} />;
  const changed = onDisk === "gone" ? undefined : onDisk;

  function close(): void {
    setEdit(undefined);
    if (route.get().name === name) replaceRoute({ tab: "" });
  }

  const type = (typed: string): void => {
    setWarning(undefined);
    setEdit(typed === opened?.typed && edit.shown === opened.shown && !onDisk ? undefined : { ...edit, typed });
  };

  const readDisk = async (): Promise<OnDisk> => {
    const now = await call("openText", edit.path, shownScope()).catch((failure) => {
      if (codeOf(failure) !== "not-found") throw failure;
    });
    return now ? { text: now.text, hunks: diffEditorText(edit.shown, now.text) } : "gone";
  };

  // Once a note is gone, its name may match another one, which must not be overwritten. Its path cannot.
  const write = (): Promise<Edited> => {
    const shown = changed?.text ?? edit.shown;
    const text = toFileText(shown, edit.typed);
    return onDisk === "gone"
      ? call("createText", name, text, shownScope())
      : call("saveText", edit.path, text, shown, shownScope());
  };

  const save = async (): Promise<Outcome | undefined> => {
    const mistake = unsaved && findEditingMistake(edit.typed);
    if (mistake && !warning) return void setWarning(mistake);
    try {
      const { change, folding } = await write();
      close();
      return { message: change ? `Saved ${name}.${describeFolding(folding)}` : "Nothing was changed.", change };
    } catch (failure) {
      if (codeOf(failure) !== "conflict" && codeOf(failure) !== "not-found") throw failure;
      setEdit(edit);
      const now = await readDisk();
      // The note is still gone, so another note has its name in another letter case.
      if (onDisk === "gone" && now === "gone") throw failure;
      setOnDisk(now);
      return undefined;
    }
  };

  // A question is answered with its button, so that a repeated key press cannot skip it.
  const saveOnKey = onSaveKey(() => !onDisk && !warning && run(save));
  const verb = changed ? "Overwrite with my text" : onDisk ? "Keep as a note" : warning ? "Save anyway" : "Save";
  return (
    <div class="editor">
      {onDisk && <DiskWarning onDisk={onDisk} />}
      {warning && (
        <NotSaved>
          <strong>Nothing was saved yet.</strong> {warning}
        </NotSaved>
      )}
      <div class="versions">
        <label>
          <span class="meta">{changed ? "Your text" : "Text of the file"}</span>
          <textarea
            ref={box}
            spellcheck={false}
            readOnly={busy}
            value={edit.typed}
            onInput={(event) => type(event.currentTarget.value)}
            onKeyDown={saveOnKey}
          />
        </label>
        {changed && (
          <label>
            <span class="meta">On disk now</span>
            <textarea readOnly value={changed.text} />
          </label>
        )}
      </div>
      <Alert error={error} />
      <div class="buttons">
        <Button class="primary" onClick={() => run(save)}>
          {verb}
        </Button>
        {unsaved ? <DiscardButton onDiscard={close} /> : <Button onClick={close}>Cancel</Button>}
      </div>
    </div>
  );
}
