import { Changes } from "../components/changes.tsx";
import { Heading } from "../components/heading.tsx";

export const HistoryView = () => (
  <div class="page">
    <Heading title="History" about="Who changed what in this project's memory. A forgotten note can be brought back." />
    <Changes />
  </div>
);
