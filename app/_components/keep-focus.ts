const canHoldFocus = (element: HTMLElement) =>
  element.isConnected && element.getClientRects().length > 0 && !element.matches(":disabled");

/**
 * A browser drops the focus when its control is disabled or removed, which most actions do. This moves it to the
 * nearest thing around the control, and back once the control is enabled again. Returns the function that stops it.
 */
export function keepFocus(): () => void {
  /** The control that last had the focus, then its ancestors as they were. */
  let path: HTMLElement[] = [];
  let standIn: HTMLElement | undefined;

  function remember(event: Event): void {
    if (event.target === standIn) return;
    standIn = undefined;
    path = event
      .composedPath()
      .filter((each) => each instanceof HTMLElement && each !== document.body) as HTMLElement[];
  }

  function mend(): void {
    const [control] = path;
    const active = document.activeElement;
    if (!control || !(active === document.body || active === standIn || active?.matches(":disabled"))) return;
    // A link has led elsewhere, so reading goes on from there.
    const isLink = control instanceof HTMLAnchorElement;
    const places = isLink ? [document.getElementById(location.hash.slice(1)), document.querySelector("main")] : path;
    const target = places.find((place) => place && place !== document.documentElement && canHoldFocus(place));
    if (!target || target === active) return;
    standIn = target === control ? undefined : target;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  const listening = new AbortController();
  document.addEventListener("focusin", remember, listening);
  // A click on the page's background gives the focus up on purpose.
  document.addEventListener("pointerdown", () => path.splice(0), listening);
  // Not at once: a dialog that is closing has yet to give the focus back.
  const observer = new MutationObserver(() => requestAnimationFrame(mend));
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled", "open", "aria-busy"],
  });
  return () => {
    listening.abort();
    observer.disconnect();
  };
}
