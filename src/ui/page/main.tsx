import { render } from "preact";
import { App } from "./app.tsx";
import { ignoreStrayClicks } from "./double-click.ts";
import { refresh } from "./library.ts";
import { href, navigate } from "./route.ts";
import { startScrollRestoration } from "./scroll-restoration.ts";

// Agents and editors may change the files while the page is in the background.
addEventListener("focus", refresh);

addEventListener("keydown", (event) => {
  const isTyping = (event.target as Element).closest("input, textarea, select, dialog");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const box = document.getElementById("query");
  if (box) box.focus();
  else navigate(href({ view: "search" }));
});

startScrollRestoration();
ignoreStrayClicks();
render(<App />, document.body);
