import { useState } from "preact/hooks";
import type { Outcome } from "../actions.ts";
import { Button } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";

/** Asks before an unsaved edit is thrown away, because that cannot be undone. */
export function DiscardButton({ onDiscard }: { onDiscard: () => void }) {
  const [isAsking, setAsking] = useState(false);
  async function discard(): Promise<Outcome> {
    onDiscard();
    return { message: "Discarded your changes." };
  }
  return (
    <>
      <Button onClick={() => setAsking(true)}>Discard my changes</Button>
      {isAsking && (
        <Dialog title="Discard your changes" verb="Discard" action={discard} isFinal onClose={() => setAsking(false)}>
          <p>What you typed was never saved, so this cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}
