// A click may remove a card or open a dialog, which puts another control under the pointer, or it may turn Save into
// Overwrite. The second click of a double click was not meant for that, and neither is the repeat of a held Enter key.
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 8;

let first: { event: MouseEvent; control: Element; label: string } | undefined;

function isStrayClick({ detail, timeStamp, clientX, clientY, target }: MouseEvent): boolean {
  if (!first) return false;
  const { event, control, label } = first;
  if (control.contains(target as Node) && control.textContent === label) return false;
  // `detail` follows the system's setting for double clicks, but may restart when the target changes.
  const isSoon = detail > 1 || timeStamp - event.timeStamp < DOUBLE_CLICK_MS;
  return isSoon && Math.hypot(clientX - event.clientX, clientY - event.clientY) < DOUBLE_CLICK_PX;
}

function onMouse(event: MouseEvent): void {
  // A click that comes from the keyboard has no position. Firefox gives one on a link a `detail` of 1.
  if (event.detail === 0 || (event as PointerEvent).pointerType === "") return;
  if (isStrayClick(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") {
    const control = (event.target as Element).closest("a, button");
    first = control ? { event, control, label: control.textContent } : undefined;
  }
}

function onKey(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && (event.target as Element).matches("button, dialog input"))
    event.preventDefault();
}

export function ignoreStrayClicks(): void {
  for (const type of ["mousedown", "click"] as const) addEventListener(type, onMouse, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
