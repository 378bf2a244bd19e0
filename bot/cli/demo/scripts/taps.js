// A tap goes straight to the bot. SimCord's own path drops one that is made while another is under way.
import { createTransport } from "/transport.js";

const { request } = createTransport(location.hash.slice(1));

export function send(action, contextId) {
  return request("/api/action", "POST", action, contextId);
}

// A button that is redrawn or moved between the press and the release gets no click, so redraws wait for this.
export let heldButton = null;

const CLICK_MS = 50; // On a touch screen the click comes a little after the release.
const STILL_PX = 10;

addEventListener(
  "pointerdown",
  (event) => {
    if (event.button !== 0 || !event.target.closest(".component-button:enabled, .preview-select")) return;
    const button = event.target.closest(".component-button");
    const listeners = new AbortController();
    let clicked = false;
    addEventListener("click", (click) => (clicked = button?.contains(click.target)), {
      capture: true,
      signal: listeners.signal,
    });
    const held = new Promise((resolve) => {
      const release = (end) => {
        listeners.abort();
        // The page can still shift under a finger that has not moved, as when a picture above it loads.
        const moved = Math.hypot(end.clientX - event.clientX, end.clientY - event.clientY);
        if (end.type === "pointerup" && !clicked && moved < STILL_PX) button?.click();
        if (heldButton === held) heldButton = null;
        resolve();
      };
      for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
        addEventListener(type, (end) => setTimeout(release, CLICK_MS, end), { capture: true, signal: listeners.signal });
      }
    });
    heldButton = held;
  },
  { capture: true },
);
