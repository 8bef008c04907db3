import type { Finding } from "../../../index.ts";
import { short } from "../place.ts";
import { Paged } from "./paged.tsx";
import { Advice } from "./words.tsx";

export const Findings = ({ findings }: { findings: Finding[] }) => (
  <Paged items={findings} size={30}>
    {(shown) => (
      <ul class="panel entries">
        {shown.map(({ severity, path, line, message, fix }) => (
          <li>
            <div>
              <span class={`tag ${severity}`}>{severity}</span>{" "}
              <span class="path">
                {short(path)}
                {line && `:${line}`}
              </span>
            </div>
            <Advice text={message} fix={fix} />
          </li>
        ))}
      </ul>
    )}
  </Paged>
);
