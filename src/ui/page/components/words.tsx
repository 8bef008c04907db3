import { short } from "../place.ts";

/** A sentence of the library's, with its paths shortened and its `commands` set as code. */
export const Words = ({ text }: { text: string }) => (
  <>
    {short(text)
      .split(/`([^`]+)`/)
      .map((part, i) => (i % 2 ? <code>{part}</code> : part))}
  </>
);

/** What is wrong, and under it what to do. */
export const Advice = ({ text, fix }: { text: string; fix?: string }) => (
  <>
    <p>
      <Words text={text} />
    </p>
    {fix && (
      <p class="muted">
        <Words text={fix} />
      </p>
    )}
  </>
);
