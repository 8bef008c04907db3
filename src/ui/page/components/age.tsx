import { age } from "../../../system/words.ts";

export const Age = ({ at }: { at: string }) => (
  <time dateTime={at} title={new Date(at).toString()}>
    {age(at)}
  </time>
);
