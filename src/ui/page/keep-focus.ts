/** If the next render removes the focused control, this focuses the first of `places` that is still on the page. */
export function keepFocus(...places: (Element | null | undefined)[]): void {
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body) return;
    const place = [...places, document.querySelector("main")].find((one) => one?.isConnected);
    (place as HTMLElement).focus();
  });
}
