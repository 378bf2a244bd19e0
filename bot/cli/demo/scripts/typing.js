// Makes SimCord's message box take commands as readily as Discord's.
const form = document.getElementById("channel-composer");

// Its Enter only picks a command from the menu, and each further Enter adds an option. Here a command whose
// whole name was typed is also sent. If that needs an option, SimCord asks for it.
form.addEventListener(
  "keydown",
  (event) => {
    const picked = document.querySelector(".command-entry.is-active strong");
    const typedInFull = picked && picked.textContent === event.target.value?.trim().toLowerCase();
    if (event.key === "Enter" && typedInFull) setTimeout(() => form.requestSubmit());
  },
  { capture: true },
);

// After a command it puts the box back without the focus, so the next line would be typed into nothing.
const box = document.getElementById("channel-composer-input");
new MutationObserver((changes) => {
  if (changes.some((change) => [...change.addedNodes].includes(box))) box.focus();
}).observe(box.parentElement, { childList: true });

// The box grows for a command, and SimCord takes that for scrolling away, which leaves the answer out of sight.
// So keep to the bottom from the time a line is typed until the visitor touches the channel.
const timeline = document.getElementById("channel-timeline");
let following = false;
form.addEventListener("input", () => (following = true));
for (const touch of ["wheel", "pointerdown", "keydown"]) {
  timeline.addEventListener(touch, () => (following = false), { passive: true });
}
const sizes = new ResizeObserver(() => {
  if (following) timeline.scrollTop = timeline.scrollHeight;
});
sizes.observe(timeline);
sizes.observe(document.getElementById("channel-message-list"));

// At a phone's width, a command's description would push Send off the screen.
form.style.gridTemplateColumns = "minmax(0, 1fr)";
