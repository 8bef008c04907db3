import { amend } from "../route.ts";

/** Widens a view to all that it could show. */
export const AllSwitch = ({ label, on }: { label: string; on: boolean }) => (
  <label class="switch">
    <input type="checkbox" checked={on} onChange={() => amend({ all: on ? "" : "1" })} /> {label}
  </label>
);
