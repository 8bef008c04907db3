import type { ComponentChildren } from "preact";

/** A view's name and what it is for, with its controls beside them. */
export const Heading = ({
  title,
  about,
  children,
}: {
  title: string;
  about: ComponentChildren;
  children?: ComponentChildren;
}) => (
  <header class="heading">
    <div class="grow">
      <h1>{title}</h1>
      <p>{about}</p>
    </div>
    {children}
  </header>
);
