import { Changes } from "../components/changes.tsx";
import { Heading } from "../components/heading.tsx";

export const HistoryView = () => (
  <div class="page">
    <Heading title="History" about="Changes to this project's memory. Undo restores a forgotten note." />
    <Changes />
  </div>
);
