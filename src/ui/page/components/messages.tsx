// Small pieces of text that all views use: messages, errors, ages, and the loading and empty states.
import type { ComponentChildren } from "preact";
import { formatAge } from "../../../system/format.ts";
import type { Failure } from "../../failure.ts";
import type { QueryState } from "../library.ts";
import { shortPaths } from "../paths.ts";
import { reveal } from "./controls.tsx";
import { Progress } from "./progress.tsx";

/** A command must still work when it is copied, which it would not with `~` inside quotes or `…` in a path. */
const shortCode = (code: string): string => (/^[\w-]+ /.test(code) ? code : shortPaths(code));

/** Shows a message from the library, with its paths shortened and its `commands` formatted as code. */
export const MessageText = ({ text }: { text: string }) => (
  <>{text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? <code>{shortCode(part)}</code> : shortPaths(part)))}</>
);

/** The library's advice names commands. It keeps those whose work the page cannot do. */
export const Advice = ({ text }: { text: string }) => (
  <MessageText text={text.replace(/(Run )?`carryover review`/g, (_, run) => (run ? "Use Review" : "Review"))} />
);

export const Alert = ({ error }: { error?: Failure }) =>
  error ? (
    <div class="callout error" role="alert">
      <strong>
        <MessageText text={error.message} />
      </strong>{" "}
      <Advice text={error.hint ?? ""} />
    </div>
  ) : null;

/** Says why a save was held back, and scrolls into view. */
export const NotSaved = ({ children }: { children: ComponentChildren }) => (
  <div class="callout warning" role="alert" ref={reveal}>
    {children}
  </div>
);

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);

interface LoadedProps<T> {
  answer: QueryState<T>;
  waiting?: string;
  children?: (value: T) => ComponentChildren;
}

/** Shows a query's error, a loading message, or its result below any warnings about what was left out. */
export function Loaded<T>({ answer, waiting = "Loading…", children }: LoadedProps<T>) {
  const { value, error, problems, pending } = answer;
  if (error) return <Alert error={error} />;
  if (value === undefined) {
    return (
      <div class="waiting">
        <p role="status">{waiting}</p>
        <Progress />
      </div>
    );
  }
  return (
    <>
      {pending && <Progress />}
      {problems?.map((problem) => (
        <p class="callout warning">
          <MessageText text={problem} />
        </p>
      ))}
      {children?.(value)}
    </>
  );
}

export const Age = ({ at }: { at: string }) => (
  <time dateTime={at} title={new Date(at).toString()}>
    {formatAge(at)}
  </time>
);
