import { useEffect, useState } from "preact/hooks";
import type { Failure } from "../../failure.ts";
import { Button } from "./controls.tsx";
import { Alert } from "./messages.tsx";

const CONFIRM_MS = 2500;

function selectAll(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.select();
}

interface Props {
  /** What is copied, such as "the brief", for screen readers. */
  what: string;
  read: () => string | Promise<string>;
}

/** If the browser refuses access to the clipboard, the text is shown so that the user can copy it. */
export function CopyButton({ what, read }: Props) {
  const [state, setState] = useState<{ status?: "Reading…" | "Copied"; error?: Failure; refused?: string }>({});
  useEffect(() => {
    const timer = state.status === "Copied" ? setTimeout(() => setState({}), CONFIRM_MS) : undefined;
    return () => clearTimeout(timer);
  }, [state]);
  async function copy(): Promise<void> {
    setState({ status: "Reading…" });
    let text: string | undefined;
    try {
      text = await read();
      await navigator.clipboard.writeText(text);
      setState({ status: "Copied" });
    } catch (error) {
      setState(text === undefined ? { error: error as Failure } : { refused: text });
    }
  }
  return (
    <>
      <Button aria-label={`Copy ${what}`} onClick={copy}>
        Copy
      </Button>
      <span class="meta copy-status" role="status">
        {state.status}
      </span>
      <Alert error={state.error} />
      {state.refused && (
        <label class="callout warning">
          The browser did not allow copying. Copy the text from here.
          <textarea readOnly ref={selectAll} value={state.refused} />
        </label>
      )}
    </>
  );
}

export const Command = ({ what, text }: { what: string; text: string }) => (
  <>
    <code>{text}</code>
    <CopyButton what={what} read={() => text} />
  </>
);
