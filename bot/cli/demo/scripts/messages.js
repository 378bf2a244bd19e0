// A message keeps its last drawing until the next is whole, so that no picture is ever seen half loaded.
import { renderMessage as draw } from "/simcord-messages.js";
import { heldButton, send } from "/taps.js";

// A picture that fails to load has usually been replaced. On a slow machine its successor can take seconds.
const REPLACED_MS = 30_000;

// SimCord frees a picture once the bot has replaced it, but the last drawing shows it until the next is whole.
const revoke = URL.revokeObjectURL;
URL.revokeObjectURL = (url) => setTimeout(revoke, REPLACED_MS, url);

const newest = new WeakMap(); // by element: the options of the drawing that was asked for last
const shown = new WeakMap(); // by element: its message as JSON, and its loaded pictures by asset id

function* objectsIn(value) {
  if (!value || typeof value !== "object") return;
  yield value;
  for (const part of Object.values(value)) yield* objectsIn(part);
}

// While the page holds a loaded picture, another with the same address appears at once.
async function load(assetId, options) {
  const picture = new Image();
  picture.src = await options.loadAsset(assetId);
  await picture.decode();
  return [assetId, picture];
}

function show(root, message, options, pictures) {
  const json = JSON.stringify(message);
  const changed = json !== shown.get(root)?.json;
  shown.set(root, { json, pictures });
  const customIds = new Map([...objectsIn(message)].map((part) => [part.control_key, part.custom_id]));
  const resetMenus = new Set();
  root.lang = options.locale;
  const drawn = draw(root, message, {
    ...options,
    // SimCord may have dropped the picture since, for a newer one that is still on its way.
    loadAsset: async (id, ...rest) => pictures.get(id)?.src ?? options.loadAsset(id, ...rest),
    onClick: (key) => send({ kind: "click", target_id: message.id, custom_id: customIds.get(key) }, options.contextId),
    // SimCord would remember a menu's last choice, and ignore the same one when it is made again.
    draftValue: (key) => (changed && !resetMenus.has(key) ? undefined : options.draftValue(key)),
    onInit(key, defaults) {
      resetMenus.add(key);
      options.onReconcileDraft(key, defaults);
      options.onInit(key, defaults);
    },
  });
  for (const button of root.querySelectorAll("button.component-button")) {
    button.dataset.customId = customIds.get(button.dataset.controlKey);
  }
  return drawn;
}

async function showOnceLoaded(root, message, options, assetIds) {
  const pictures = await Promise.all(assetIds.map((id) => load(id, options))).catch(
    () => new Promise((resolve) => setTimeout(resolve, REPLACED_MS, [])),
  );
  while (heldButton) await heldButton;
  if (newest.get(root) !== options) return;
  await Promise.all(show(root, message, { ...options, pendingMedia: [] }, new Map(pictures)).pendingMedia);
}

export function renderMessage(root, message, options) {
  newest.set(root, options);
  const isReplaced = (part) =>
    "asset_id" in part && [part, options.assets[part.asset_id]].some((each) => !each || each.available === false);
  if ([...objectsIn(message)].some(isReplaced)) return; // The next drawing is on its way.
  const assetIds = [...objectsIn(message)]
    .map((part) => part.asset_id)
    .filter((id) => options.assets[id]?.contentType.startsWith("image/"));
  const loaded = shown.get(root)?.pictures ?? new Map();
  if (assetIds.every((id) => loaded.has(id))) show(root, message, options, loaded);
  else options.pendingMedia.push(showOnceLoaded(root, message, options, assetIds));
}
