import type { ComponentChildren, RenderableProps } from "preact";

export const Heading = ({ title, about, children }: RenderableProps<{ title: string; about: ComponentChildren }>) => (
  <header class="heading">
    <div class="grow">
      <h1>{title}</h1>
      <p>{about}</p>
    </div>
    {children}
  </header>
);
