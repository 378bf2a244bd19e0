// SimCord words a relative time once, when it draws the message. Discord keeps it up to date.
const HAS_A_YEAR = /\d{4}/; // Then it is a date, which stays as it is.
const UNITS = [["year", 31_536_000], ["month", 2_592_000], ["day", 86_400], ["hour", 3600], ["minute", 60]];

function fromNow(date, language) {
  const seconds = Math.round((date - Date.now()) / 1000);
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language).format(Math.round(seconds / length), unit);
}

function tick() {
  for (const time of document.querySelectorAll("[lang] time.discord-timestamp[datetime]")) {
    if (HAS_A_YEAR.test(time.textContent)) continue;
    const words = fromNow(new Date(time.dateTime), time.closest("[lang]").lang);
    if (time.textContent !== words) time.textContent = words;
  }
}

setInterval(tick, 200);
new MutationObserver(tick).observe(document.getElementById("preview-app"), { childList: true, subtree: true });
