// Restores the scroll positions after a reload, Back or Forward. The browser cannot, because the content comes later.
import { useLayoutEffect, useState } from "preact/hooks";

const SCROLLERS = ["main", ".pane", ".scroll", ".sheet"];
const LOADING = "main :is(.waiting, [aria-busy=true])";

/** What is kept for one step of the browser's history. */
interface Snapshot {
  positions: Record<string, number>;
  /** How many items each long list showed, since a position may lie among those that "Show more" added. */
  counts: Record<string, number>;
}

const shownCounts = new Map<string, number>();
let step = "";
/** A position is removed once it has been restored. */
let wanted: Snapshot = { positions: {}, counts: {} };

function restore(): void {
  for (const [selector, top] of Object.entries(wanted.positions)) {
    const scroller = document.querySelector(selector);
    if (!scroller) continue;
    scroller.scrollTop = top;
    if (Math.abs(scroller.scrollTop - top) < 1 && !document.querySelector(LOADING)) delete wanted.positions[selector];
  }
}

function enterStep(): void {
  if (!history.state) history.replaceState(`scroll ${Math.random()}`, "");
  step = history.state;
  wanted = JSON.parse(sessionStorage.getItem(step) ?? "null") ?? { positions: {}, counts: {} };
  // The old view is still there, and the new one may not differ from it.
  requestAnimationFrame(restore);
}

function leaveStep({ isUnloading = false } = {}): void {
  const positions = SCROLLERS.flatMap((selector) => {
    const scroller = document.querySelector(selector);
    // A view that is still loading has no position yet. Restoring its top would scroll away from a search hit.
    // A reload may even come before the new view is drawn, and it starts at the top anyway.
    if (scroller?.scrollTop === 0 && (isUnloading || document.querySelector(LOADING))) return [];
    return scroller?.checkVisibility() ? [[selector, scroller.scrollTop]] : [];
  });
  const snapshot: Snapshot = {
    positions: { ...Object.fromEntries(positions), ...wanted.positions },
    counts: { ...wanted.counts, ...Object.fromEntries(shownCounts) },
  };
  try {
    sessionStorage.setItem(step, JSON.stringify(snapshot));
  } catch {
    // The storage is full, so this step will open at the top.
  }
}

/** Call this when the address has changed, while the old view can still be measured. */
export function changeHistoryStep(): void {
  leaveStep();
  enterStep();
}

export function startScrollRestoration(): void {
  enterStep();
  addEventListener("pagehide", () => leaveStep({ isUnloading: true }));
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
  // Late content must not move the page once the user is at work on it.
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => (wanted.positions = {}), { capture: true, passive: true });
}

/** Like `useState`, for the growing number of items that a list shows. `key` tells the list from others in its view. */
export function useRememberedCount(key: string, initial: number): [number, (count: number) => void] {
  const [chosen, setChosen] = useState(initial);
  const count = Math.max(chosen, wanted.counts[key] ?? 0);
  useLayoutEffect(() => {
    setChosen(count);
    if (count <= initial) return;
    shownCounts.set(key, count);
    return () => void shownCounts.delete(key);
  }, [key, count]);
  return [count, setChosen];
}
