import { useState } from "preact/hooks";
import type { NoteType } from "../../../index.ts";
import type { Failure } from "../../failure.ts";
import { describeFolding, type Outcome, useAction } from "../actions.ts";
import { callFor, currentOwner } from "../library.ts";
import { folderRoute, shownFolder } from "../note-folders.ts";
import { href, hrefWith, navigate, replaceRoute } from "../route.ts";
import { useUnsavedEdit } from "../unsaved-edits.ts";
import { Button, focus, onSaveKey, Select } from "./controls.tsx";
import { DiscardButton } from "./discard-button.tsx";
import { Alert, NotSaved } from "./messages.tsx";

const TYPES: Record<NoteType | "", string> = {
  "": "Guess the type from the text",
  user: "User: who you are",
  feedback: "Feedback: how to work",
  project: "Project: facts about the work",
  reference: "Reference: where to look",
};
const NEEDS_HOOKS = "No agent gets global notes until you run `carryover install`.";

export function NewNote({ folders }: { folders: Record<string, string> }) {
  const [unsaved, setUnsaved] = useUnsavedEdit("newNote", "");
  // A choice of type or scope is not worth a question until there is some text.
  const [blank, setBlank] = useState<typeof unsaved>();
  const draft = { folder: shownFolder(), ...(unsaved ?? blank) };
  const { folder, type, name = "", description = "", typed = "" } = draft;
  const [conflict, setConflict] = useState<string>();
  const { run, busy, error } = useAction();
  const { agent, scope } = folderRoute(folder);
  const owner = { ...currentOwner(), agent };

  function change(changes: typeof unsaved): void {
    const next = { ...draft, ...changes };
    setConflict(undefined);
    setBlank(next);
    setUnsaved(next.typed || next.name || next.description ? next : undefined);
  }

  function close(): void {
    setUnsaved(undefined);
    replaceRoute({ tab: "" });
  }

  async function save(): Promise<Outcome | undefined> {
    try {
      const saved = await callFor(owner, "remember", typed, {
        scope: scope ? "global" : undefined,
        type: (type as NoteType) || undefined,
        name: name.trim() || undefined,
        description: description.trim() || undefined,
        replace: !!conflict,
      });
      setUnsaved(undefined);
      navigate(href({ view: "notes", agent, scope, name: saved.name }));
      const done = saved.status === "unchanged" ? "This is already saved as" : "Saved";
      const sentences = [`${done} ${saved.name}, for ${saved.seenBy}.`, saved.warning, saved.needsHooks && NEEDS_HOOKS];
      return { message: sentences.filter(Boolean).join(" ") + describeFolding(saved.folding), change: saved.change };
    } catch (failure) {
      if ((failure as Failure).code !== "conflict" || conflict) throw failure;
      return void setConflict((failure as Failure).message);
    }
  }

  const saveOnKey = onSaveKey(() => !conflict && run(save, owner));

  const textField = (label: string, key: "name" | "description", placeholder: string) => (
    <label>
      <span class="meta">{label}</span>
      <input
        placeholder={placeholder}
        readOnly={busy}
        value={draft[key] ?? ""}
        onInput={(event) => change({ [key]: event.currentTarget.value })}
      />
    </label>
  );

  return (
    <article class="note new-note" onKeyDown={saveOnKey}>
      <a class="back" href={hrefWith({ tab: "" })}>
        ← All notes
      </a>
      <h1>New note</h1>
      {conflict && (
        <NotSaved>
          <strong>{conflict}</strong> Choose another name, or replace that note. Its text then stays in the history.
        </NotSaved>
      )}
      <label>
        <span class="meta">Text</span>
        <textarea
          ref={focus}
          readOnly={busy}
          value={typed}
          onInput={(event) => change({ typed: event.currentTarget.value })}
        />
      </label>
      <div class="fields">
        {textField("Name (optional)", "name", "Made from the first words")}
        {textField("Description (optional)", "description", "The first paragraph")}
      </div>
      <div class="fields">
        <Select label="Type of the note" value={type} options={TYPES} onChange={(type) => change({ type })} />
        <Select label="Scope" value={folder} options={folders} onChange={(folder) => change({ folder })} />
      </div>
      <Alert error={error} />
      <div class="buttons">
        <Button class="primary" onClick={() => run(save, owner)}>
          {conflict ? "Replace that note" : "Save"}
        </Button>
        {unsaved ? <DiscardButton onDiscard={close} /> : <Button onClick={close}>Cancel</Button>}
      </div>
    </article>
  );
}
