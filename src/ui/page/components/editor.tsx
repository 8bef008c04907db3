import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Hunk } from "../../../changes/store.ts";
import type { Failure } from "../../calls.ts";
import { describeFolding, type Outcome, useAction } from "../actions.ts";
import { diffEditorText, toEditorText, toFileText } from "../editor-text.ts";
import { call, useQuery } from "../library.ts";
import { replaceRoute } from "../route.ts";
import { useUnsavedEdit } from "../unsaved-edits.ts";
import { Button } from "./controls.tsx";
import { Diff } from "./diff.tsx";
import { Alert, Loaded } from "./messages.tsx";

/** Edits a file's whole text. If the file has changed meanwhile, it shows both and saves only when told again. */
export function Editor({ name }: { name: string }) {
  const file = useQuery("openText", name);
  const [kept, setDraft] = useUnsavedEdit("file", name);
  const [onDisk, setOnDisk] = useState<{ text: string; hunks: Hunk[] }>();
  const { run, busy, error } = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  const draft = kept ?? (file.value && { shown: file.value.text, typed: toEditorText(file.value.text) });
  useLayoutEffect(() => box.current?.focus(), [!draft]);
  if (!draft) return <Loaded answer={file}>{() => null}</Loaded>;

  function close(): void {
    setDraft(undefined);
    replaceRoute({ tab: "" });
  }

  const save = async (): Promise<Outcome | undefined> => {
    const shown = onDisk?.text ?? draft.shown;
    try {
      const { change, folding } = await call("saveText", name, toFileText(shown, draft.typed), shown);
      close();
      return { message: change ? `Saved ${name}.${describeFolding(folding)}` : "Nothing was changed.", change };
    } catch (failure) {
      if ((failure as Failure).code !== "conflict") throw failure;
      const { text } = await call("openText", name);
      setDraft(draft);
      setOnDisk({ text, hunks: diffEditorText(draft.shown, text) });
      return undefined;
    }
  };

  function saveOnKey(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (!onDisk) run(save);
  }

  return (
    <div class="editor">
      {onDisk && (
        <div class="callout warning" role="alert">
          <strong>This file changed on disk while you were editing, so nothing was saved.</strong> Bring what you want
          of that change into your text. If you then save, the version on disk stays in the history.
          <Diff hunks={onDisk.hunks} />
        </div>
      )}
      <div class="versions">
        <label>
          <span>{onDisk ? "Your text" : "Text of the file"}</span>
          <textarea
            ref={box}
            spellcheck={false}
            readOnly={busy}
            value={draft.typed}
            onInput={(event) => setDraft({ ...draft, typed: event.currentTarget.value })}
            onKeyDown={saveOnKey}
          />
        </label>
        {onDisk && (
          <label>
            <span>On disk now</span>
            <textarea readOnly value={onDisk.text} />
          </label>
        )}
      </div>
      <Alert error={error} />
      <div class="buttons">
        <Button class="primary" onClick={() => run(save)}>
          {onDisk ? "Save my text over it" : "Save"}
        </Button>
        <Button onClick={close}>{kept ? "Discard my changes" : "Cancel"}</Button>
      </div>
    </div>
  );
}
