import { NEARLY_FULL } from "../../../notes/index/limits.ts";

/** Shows how full an index is. If `fill` is over 1, part of the index does not load. */
export const Meter = ({ fill }: { fill: number }) => (
  <span class={`meter ${fill > 1 ? "error" : fill >= NEARLY_FULL ? "warning" : ""}`}>
    <span class="track">
      <span style={{ width: `${Math.min(fill, 1) * 100}%` }} />
    </span>
    <span>{Math.ceil(fill * 100)}%</span>
  </span>
);
