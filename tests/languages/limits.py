"""Discord's limits, for a page that was shown once, in every language."""

from bot.text import languages
from bot.text.localizer import Localizer
from bot.ui.layout import FirstThatFits, Panel
from bot.ui.reply import Reply
from tests.loopback.limits import flatten

_LONGEST = {"label": 80, "placeholder": 150}


class Shown:
    """Keeps all that the bot shows, as it was before it had words."""

    def __init__(self, monkeypatch):
        self._panels, self._messages, self._forms = [], [], []
        self._watch(monkeypatch, Reply, "say", lambda _, message: self._messages.append(message))
        self._watch(monkeypatch, Reply, "ask", lambda _, form: self._forms.append(form))
        for kind in (Panel, FirstThatFits):
            self._watch(monkeypatch, kind, "render", lambda panel, _: self._panels.append(panel))
        self._depth = 0

    def _watch(self, monkeypatch, kind, name, note):
        method = getattr(kind, name)

        def watched(*args, **options):
            if not self._depth:
                note(*args)
            self._depth += 1
            try:
                return method(*args, **options)
            finally:
                self._depth -= 1

        monkeypatch.setattr(kind, name, watched)

    def past_a_limit(self, currency="chips", last=0):
        """`last` keeps to that many of the newest panels."""
        self._panels = self._panels[-last:]
        self._depth += 1
        for code in languages.codes():
            localizer = Localizer(languages.language_for(code), currency)
            for text, most in self._texts(localizer):
                if len(text.encode("utf-16-le")) // 2 > most:
                    yield code, most, text

    def _texts(self, localizer):
        yield from ((localizer.say(message), 2000) for message in self._messages)
        for form in self._forms:
            yield localizer.label(form.title), 45
            for line in (form, *form.extras):
                yield from ((localizer.label(line.label), 45), (localizer.label(line.description), 100))
        for panel in self._panels:
            parts = flatten([panel.render(localizer)])
            yield "".join(part.get("content", "") for part in parts), 4000
            for part in parts:
                yield from ((part[key], most) for key, most in _LONGEST.items() if key in part)
                yield from ((option["label"], 100) for option in part.get("options", ()))
                yield from ((item["description"], 1024) for item in part.get("items", ()))
