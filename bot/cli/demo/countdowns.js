// SimCord words a relative time once, against the time of its last refresh. Discord keeps it up to date.
const RELATIVE = /^(now|yesterday|tomorrow|(last|next) week|in .+|.+ ago)$/;
const UNITS = [["year", 31_536_000], ["month", 2_592_000], ["day", 86_400], ["hour", 3600], ["minute", 60]];
const wording = new Intl.RelativeTimeFormat("en-US");

function fromNow(date) {
  const seconds = Math.round((date - Date.now()) / 1000);
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return wording.format(Math.round(seconds / length), unit);
}

function tick() {
  for (const time of document.querySelectorAll("time.discord-timestamp[datetime]")) {
    const words = fromNow(new Date(time.dateTime));
    if (RELATIVE.test(time.textContent) && time.textContent !== words) time.textContent = words;
  }
}

setInterval(tick, 200);
new MutationObserver(tick).observe(document.body, { childList: true, subtree: true });
