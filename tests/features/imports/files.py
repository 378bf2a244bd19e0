from pathlib import Path

from bot.chips import CHIP
from bot.features.imports.choices import Choices
from bot.features.imports.read import read_file
from bot.text.localizer import Localizer

SAMPLES = Path(__file__).parents[2] / "data" / "balances"

ANA, BEN, CAL = 412345678901234561, 512345678901234572, 612345678901234583
HERE, THERE, ELSEWHERE = 712345678901234594, 812345678901234505, 912345678901234516
_IDS = {"ANA": ANA, "BEN": BEN, "CAL": CAL, "ELSEWHERE": ELSEWHERE, "THERE": THERE, "HERE": HERE}


def with_ids(text):
    for word, number in _IDS.items():
        text = text.replace(word, str(number))
    return text


def read(file, here=HERE, **choices):
    return read_file(file if isinstance(file, bytes) else with_ids(file).encode(), here, Choices(**choices))


def chips_in(reading):
    return {row.user: row.balance / CHIP for row in reading.rows}


def told(reading):
    report = reading.report
    return "\n".join(
        Localizer().say(each) for each in (report.question, *report.notes, *report.warnings) if each
    )


def labels(menu):
    return [Localizer().label(label) for label in menu.values()]
