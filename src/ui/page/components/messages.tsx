// Shows the library's messages, and the states in which a view has nothing else to show.
import type { ComponentChildren } from "preact";
import type { Failure } from "../../calls.ts";
import type { QueryState } from "../library.ts";
import { shortPaths } from "../paths.ts";

/** A sentence of the library's, with its paths shortened and its `commands` set as code. */
export const MessageText = ({ text }: { text: string }) => (
  <>
    {shortPaths(text)
      .split(/`([^`]+)`/)
      .map((part, i) => (i % 2 ? <code>{part}</code> : part))}
  </>
);

export const Alert = ({ error }: { error?: Failure }) =>
  error ? (
    <div class="callout error" role="alert">
      <strong>
        <MessageText text={error.message} />
      </strong>{" "}
      <MessageText text={error.hint ?? ""} />
    </div>
  ) : null;

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);

interface LoadedProps<T> {
  answer: QueryState<T>;
  waiting?: string;
  children: (value: T) => ComponentChildren;
}

/** An answer once it is there, with whatever was left out of it; until then, that it is coming or why it cannot. */
export function Loaded<T>({ answer: { value, error, problems }, waiting = "Loading…", children }: LoadedProps<T>) {
  if (error) return <Alert error={error} />;
  if (value === undefined) {
    return (
      <p class="waiting" role="status">
        {waiting}
      </p>
    );
  }
  return (
    <>
      {problems?.map((problem) => (
        <p class="callout warning">
          <MessageText text={problem} />
        </p>
      ))}
      {children(value)}
    </>
  );
}
