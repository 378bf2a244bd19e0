// A tap goes straight to the bot. SimCord's own path drops one that is made while another is under way.
import { createTransport } from "/transport.js";

const { request } = createTransport(location.hash.slice(1));

export function send(action, contextId) {
  return request("/api/action", "POST", action, contextId);
}

// A button that is redrawn or moved between the press and the release gets no click, so redraws wait for this.
export let heldButton = null;

const CLICK_MS = 50; // On a touch screen the click comes a little after the release.

addEventListener(
  "pointerdown",
  (event) => {
    if (event.button !== 0 || !event.target.closest(".component-button:enabled, .preview-select")) return;
    const listeners = new AbortController();
    const held = new Promise((resolve) => {
      const release = () => {
        listeners.abort();
        if (heldButton === held) heldButton = null;
        resolve();
      };
      for (const end of ["pointerup", "pointercancel", "contextmenu"]) {
        addEventListener(end, () => setTimeout(release, CLICK_MS), { capture: true, signal: listeners.signal });
      }
    });
    heldButton = held;
  },
  { capture: true },
);
