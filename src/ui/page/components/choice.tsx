interface Props {
  label: string;
  value?: string;
  /** Each value, and its words. */
  options: Record<string, string>;
  onChange: (value: string) => void;
}

export const Choice = ({ label, value = "", options, onChange }: Props) => (
  <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
    {Object.entries(options).map(([option, words]) => (
      <option value={option}>{words}</option>
    ))}
  </select>
);
