import { formatAge } from "../../../system/format.ts";

export const Age = ({ at }: { at: string }) => (
  <time dateTime={at} title={new Date(at).toString()}>
    {formatAge(at)}
  </time>
);
