import { useRef } from "preact/hooks";
import type { Destination } from "../../../index.ts";
import { Select } from "./controls.tsx";

const SCOPES: Record<Destination["to"], string> = {
  project: "Project: everyone who works on it",
  local: "Local: only you, in this checkout",
  user: "User: you, in all your projects",
  rule: "Rule: when matching files are opened",
};

export function DestinationFields({ value, onChange }: { value: Destination; onChange: (to: Destination) => void }) {
  // Only a rule has paths. They come back if the user tries another scope and returns.
  const rule = useRef<Destination>({ to: "rule" });
  if (value.to === "rule") rule.current = value;
  return (
    <div class="fields">
      <Select
        label="Scope"
        value={value.to}
        options={SCOPES}
        onChange={(to) => onChange(to === "rule" ? rule.current : { to: to as Destination["to"] })}
      />
      {value.to === "rule" && (
        <input
          aria-label="Paths"
          placeholder="src/api/**, lib/*.sql"
          value={value.paths?.join(", ") ?? ""}
          onInput={(event) => onChange({ to: "rule", paths: [event.currentTarget.value] })}
        />
      )}
    </div>
  );
}
