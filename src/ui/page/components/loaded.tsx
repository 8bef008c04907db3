import type { ComponentChildren } from "preact";
import type { Answer } from "../library.ts";
import { Alert } from "./alert.tsx";
import { Words } from "./words.tsx";

interface Props<T> {
  answer: Answer<T>;
  waiting?: string;
  children: (value: T) => ComponentChildren;
}

/** An answer once it is there, with whatever was left out of it; until then, that it is coming or why it cannot. */
export function Loaded<T>({ answer: { value, error, problems }, waiting = "Loading…", children }: Props<T>) {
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
          <Words text={problem} />
        </p>
      ))}
      {children(value)}
    </>
  );
}
