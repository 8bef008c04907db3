import type { ComponentProps } from "preact";
import { useState } from "preact/hooks";
import type { Destination } from "../../../index.ts";
import { describeFolding, type Outcome, useAction } from "../actions.ts";
import { call, useQuery } from "../library.ts";
import { abbreviateHome, start } from "../paths.ts";
import { replaceRoute, route, shownScope } from "../route.ts";
import { useUnsavedNote } from "../unsaved-edits.ts";
import { Button, Select } from "./controls.tsx";
import { DestinationFields } from "./destination-fields.tsx";
import { Dialog } from "./dialog.tsx";
import { Alert, Loaded } from "./messages.tsx";

interface Target {
  name: string;
  /** The note's path. Once the note is gone, its name may match another one. */
  file: string;
}

type Props = Target & { onClose: () => void };

/** The user may have opened another note while the action ran. */
function closePane(name: string, message: string, change: string | undefined): Outcome {
  if (route.get().name === name) replaceRoute({ name: "", tab: "" });
  return { message, change };
}

/** A dialog for an action that removes the note, and so ends an unsaved edit of it. */
function RemovalDialog({ name, verb, action, children, ...rest }: ComponentProps<typeof Dialog> & { name: string }) {
  const [unsaved, setUnsaved] = useUnsavedNote(name);
  async function remove(work: NonNullable<typeof action>) {
    const outcome = await work();
    setUnsaved(undefined);
    return outcome;
  }
  return (
    <Dialog
      {...rest}
      verb={unsaved ? `Discard my edit and ${verb.toLowerCase()}` : verb}
      isFinal={!!unsaved}
      action={action && (() => remove(action))}
    >
      {unsaved && (
        <p class="callout warning">
          <strong>This note has an unsaved edit, which would be lost.</strong> To keep it, cancel and save it first.
        </p>
      )}
      {children}
    </Dialog>
  );
}

function Promote({ name, file, onClose }: Props) {
  const [destination, setDestination] = useState<Destination>({ to: "project" });
  async function promote(): Promise<Outcome> {
    const { path, seenBy, change } = await call("promote", file, destination);
    return closePane(name, `${name} is now in ${path}, for ${seenBy}.`, change);
  }
  return (
    <RemovalDialog name={name} title="Promote to an instruction" verb="Promote" action={promote} onClose={onClose}>
      <p>The note's text goes into an instruction file, which the agent reads in full, and the note is removed.</p>
      <DestinationFields value={destination} onChange={setDestination} />
    </RemovalDialog>
  );
}

function Move({ name, file, onClose }: Props) {
  const projects = useQuery("projects");
  const [chosen, setChosen] = useState<string>();
  const here = route.get().project ?? start.root;
  const listed = projects.value?.flatMap(({ root, exists, memoryOn }) => (root && exists && memoryOn ? root : []));
  const roots = [...new Set(listed && [...listed, start.root])].filter((root) => shownScope().scope || root !== here);
  const to = chosen ?? roots[0];
  async function move(root: string): Promise<Outcome> {
    const { change, folding, notes } = await call("move", file, root, shownScope());
    const renamed = notes[0]?.name === name ? "" : `, as ${notes[0]?.name}`;
    return closePane(name, `Moved ${name} to ${root}${renamed}.${describeFolding(folding)}`, change);
  }
  // The list is there from the start, so that the buttons below it do not move when the projects arrive.
  const options = Object.fromEntries(listed ? roots.map((root) => [root, abbreviateHome(root)]) : [["", "Loading…"]]);
  const list = (
    <div class="fields">
      <Select label="Project" value={to} options={options} onChange={setChosen} />
    </div>
  );
  const noProjects = (
    <p>
      No other project has memory yet. To name any folder, use <code>carryover move</code>.
    </p>
  );
  return (
    <RemovalDialog
      name={name}
      title="Move to another project"
      verb="Move"
      action={to ? () => move(to) : undefined}
      onClose={onClose}
    >
      {projects.pending ? list : <Loaded answer={projects}>{() => (to ? list : noProjects)}</Loaded>}
    </RemovalDialog>
  );
}

/** The buttons are disabled while `file` is empty. */
export function NoteActions({ name, file }: Target) {
  const [dialog, setDialog] = useState<"promote" | "move" | "forget">();
  const [unsaved] = useUnsavedNote(name);
  const { run, error } = useAction();
  const close = () => setDialog(undefined);
  const forget = async (): Promise<Outcome> =>
    closePane(name, `Forgot ${name}.`, (await call("forget", file, shownScope())).change);
  return (
    <>
      <div class="buttons">
        {!shownScope().scope && (
          <Button disabled={!file} onClick={() => setDialog("promote")}>
            Promote…
          </Button>
        )}
        {!route.get().agent && (
          <Button disabled={!file} onClick={() => setDialog("move")}>
            Move…
          </Button>
        )}
        <Button class="danger" disabled={!file} onClick={() => (unsaved ? setDialog("forget") : run(forget))}>
          Forget
        </Button>
      </div>
      <Alert error={error} />
      {dialog === "promote" && <Promote name={name} file={file} onClose={close} />}
      {dialog === "move" && <Move name={name} file={file} onClose={close} />}
      {dialog === "forget" && (
        <RemovalDialog name={name} title="Forget this note" verb="Forget" action={forget} onClose={close}>
          <p>Undo restores the note as it was last saved.</p>
        </RemovalDialog>
      )}
    </>
  );
}
