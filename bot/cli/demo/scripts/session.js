// SimCord looks for changes twice a second, which would make the dealer's reveal stutter. This hears of each at once.
import { createSession as createPolling } from "/simcord-session.js";
import { heldButton, send } from "/taps.js";

export function createSession(options) {
  let watching = false;

  async function watch(contextId) {
    watching = true;
    try {
      for (;;) if ((await send({ kind: "watch" }, contextId)).changed) await session.readState();
    } catch {
      watching = false; // Polling reports the failure, and starts this again if the server comes back.
    }
  }

  const session = createPolling({
    ...options,
    async install(snapshot) {
      if (!watching) watch(snapshot.context.id);
      while (heldButton) await heldButton;
      return options.install(snapshot);
    },
  });
  return session;
}
