import type { Failure } from "../../calls.ts";
import { Words } from "./words.tsx";

export const Alert = ({ error }: { error?: Failure }) =>
  error ? (
    <div class="callout error" role="alert">
      <strong>
        <Words text={error.message} />
      </strong>{" "}
      <Words text={error.hint ?? ""} />
    </div>
  ) : null;
