import { short } from "../place.ts";

/** A sentence of the library's, with its paths shortened and its `commands` set as code. */
export const Words = ({ text }: { text: string }) => (
  <>
    {short(text)
      .split(/`([^`]+)`/)
      .map((part, i) => (i % 2 ? <code>{part}</code> : part))}
  </>
);
