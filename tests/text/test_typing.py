"""Amounts as each language types them."""

import random
import re
from fractions import Fraction

import discord
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chips import CHIP
from bot.text import languages
from bot.text.amount_locales import amount_locale
from bot.text.amounts import parse_exact
from bot.text.refusal import Refusal
from tests.catalogue import read, translations
from tests.club import refused, said
from tests.features.community.helpers import new_role
from tests.features.tournaments.helpers import Event, tens

LOCALES = [locale.value for locale in discord.Locale]
# With 8,000 to bet, and limits of 1 and 100,000.
BETS = {
    "de": {"1.000": 1000, "2,5k": 2500, "alles": 8000, "HÄLFTE": 4000, "3 Tsd.": 3000, "12,5 %": 1000},
    "es-ES": {"1.500": 1500, "2,5 mil": 2500, "todo": 8000, "mitad": 4000, "minimo": 1, "50 fichas": 50},
    "es-419": {"1,500": 1500, "2.5k": 2500, "todo": 8000, "máximo": 8000},
    "fr": {"1 500": 1500, "1\u202f500": 1500, "2,5k": 2500, "tapis": 8000, "moitié": 4000, "50 jetons": 50},
    "pt-BR": {"1.500": 1500, "2,5 mil": 2500, "tudo": 8000, "metade": 4000},
    "ru": {"5к": 5000, "2,5 тыс": 2500, "1 500": 1500, "все": 8000, "Половина": 4000, "21 фишка": 21},
    "tr": {"%25": 2000, "5 bin": 5000, "1.500": 1500, "HEPSİ": 8000, "YARISI": 4000, "en az": 1},
    "ja": {
        "0.5万": 5000,
        "五百": 500,
        "\uff10。\uff15万": 5000,
        "\uff11、\uff15\uff10\uff10": 1500,
        "2千500": 2500,
        "\uff11\uff10\uff10枚": 100,
        "全部": 8000,
        "半分": 4000,
    },
    "it": {"1.000": 1000, "2,5k": 2500, "half": 4000},
}


@pytest.mark.parametrize("locale", BETS)
async def test_a_bet_is_read_as_the_member_types(club_with, locale):
    async with club_with() as club:
        await club.admin("table", max_bet=100_000, bet_seconds=60)
        await club.grant(club.ana, 8000)
        club.locales[club.ana.id] = locale
        for typed, bet in BETS[locale].items():
            await club.bet(club.ana, 7)
            await club.bet(club.ana, typed)
            assert f"Ana bets {bet:,}\n" in club.text + "\n", typed


def chips_in(typed, locale):
    return parse_exact(amount_locale(locale).in_english(typed)) / CHIP


def test_english_forms_work_in_every_language():
    for locale in LOCALES:
        assert [chips_in(each, locale) for each in ("250", "2.5k", "1m", "1,250,000")] == [
            250,
            2500,
            1e6,
            1.25e6,
        ]
        for word in ("all", "half", "min", "max", "25%", "x2"):
            assert amount_locale(locale).in_english(word) == word


@pytest.mark.parametrize(
    ("locale", "typed", "readings"),
    [
        ("de", "1,500k", ("1500", "1500000")),
        ("de", "1.500k", ("1500", "1500000")),
        ("fr", "1,500", ("1.5", "1500")),
        ("it", "1,500k", ("1500", "1500000")),
        ("tr", "5b", ("5000", "5000000000")),
        ("ja", "1万5", ("10005", "15000")),
    ],
)
async def test_what_could_be_read_two_ways_is_refused_with_both(club_with, locale, typed, readings):
    async with club_with() as club:
        club.locales[club.ana.id] = locale
        answer = refused(await club.bet(club.ana, typed))

        assert all(reading in answer for reading in readings)
        assert not club.tables() and await club.balance(club.ana) == 1000


@given(st.sampled_from(LOCALES), st.integers(1, 10**10))
def test_a_figure_that_the_dealer_shows_can_be_typed_back(locale, amount):
    shown = languages.language_for(locale).chips(amount * CHIP)
    assert chips_in(shown, locale) == amount


@given(st.sampled_from(LOCALES), st.text("0159.,' kmbкxх%万千五億-", max_size=12))
def test_any_figure_is_read_or_refused(locale, typed):
    try:
        assert chips_in(typed, locale) >= 0
    except Refusal as refusal:
        assert refusal.message


@pytest.mark.parametrize("typed", ["1k5", "2k500", "0.1k 500", "1k.5", "1k k", "1万k", "5 五百", "100 (000)"])
def test_two_figures_never_run_together(typed):
    for locale in ("en-US", "de", "ja"):
        with pytest.raises(Refusal):
            chips_in(typed, locale)


@pytest.mark.parametrize(
    ("locale", "point", "group", "units"),
    [
        ("en-US", ".", ",", {"k": 10**3, "m": 10**6}),
        ("de", ",", ".", {"k": 10**3, "Mio": 10**6}),
        ("ru", ",", " ", {"тыс": 10**3, "млн": 10**6}),
        ("ja", ".", ",", {"k": 10**3, "m": 10**6}),
    ],
)
def test_an_amount_is_read_whole_or_not_at_all(locale, point, group, units):
    def plainly(text):
        """What it can mean as one figure and at most one unit, with its own marks or English ones."""
        figure, unit = re.fullmatch(rf"(.*?) ?({'|'.join(units)})?\.?", " ".join(text.split())).groups()
        for mark in {point, "."}:
            whole, _, decimals = figure.partition(mark)
            if re.fullmatch(
                r"\d*|\d{1,3}([., ]\d{3})+|\d\d?(,\d\d)+,\d{3}", whole
            ) and decimals.isdecimal() == (mark in figure):
                digits = re.sub(r"\D", "", whole) + decimals
                yield Fraction(int(digits or -1), 10 ** len(decimals)) * units.get(unit, 1)

    rng, read = random.Random(1), 0
    for _ in range(3000):
        text = "".join(rng.choices(["1", "25", "500", "0", point, group, " ", *units], k=rng.randint(1, 5)))
        try:
            amount = parse_exact(amount_locale(locale).in_english(text))
        except Refusal:
            continue
        assert Fraction(amount, CHIP) in set(plainly(text)), text
        read += 1
    assert read > 500


async def test_a_grant_of_1k5_moves_nothing(club_with):
    async with club_with() as club:
        assert "not an amount" in refused(
            await club.admin("give", member=club.ana, amount="1k5", reason="test")
        )
        assert await club.balance(club.ana) == 1000


@pytest.mark.parametrize("path", translations(), ids=lambda path: path.stem)
def test_every_word_in_a_catalogue_means_what_it_is_listed_for(path):
    worth = {"k": 2e3, "m": 2e6, "b": 2e9, "chip, chips": 2}
    for entry in (each for each in read(path) if (each.context or "").startswith("typed")):
        for word in map(str.strip, entry.string.split(",")):
            if entry.id not in worth:
                assert amount_locale(path.stem).in_english(word) == {"double": "x2"}.get(entry.id, entry.id)
            elif (path.stem, word) != ("tr", "b"):  # which is refused, as English has it for billions
                assert chips_in(f"2 {word}", path.stem) == worth[entry.id], word


async def test_every_place_that_takes_an_amount_reads_it_so(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, boss = club.ana, club.ben, club.boss
        role = await new_role(club)
        club.locales |= {ana.id: "de", boss.id: "de"}
        await club.admin("set", member=ana, amount="20.000", reason="test")
        await club.slash(ana, "give", member=ben, amount="0,1k")
        assert "1.500" in said(await club.admin("sell", role=role, price="1,5k"))
        assert "2.500" in said(await club.admin("community", big_win="2,5k"))
        assert "2.500" in said(await club.slash(ana, "solo", bet="2,5k"))
        del club.locales[boss.id]
        assert await club.balance(ben) == 1100

        await club.slash(ana, "blackjack", bet="2.000", pairs="0,5k")
        assert "Ana bets 2,000, and 500 on the side" in club.text
        await ana.submit_modal(
            await club.press(ana, "Bet"), {"answer": "3.000", "pairs": "", "plus3": "1.000"}
        )
        assert "Ana bets 3,000, and 1,000 on the side" in club.text

        event = await Event.under_way(club, ana, ben)
        await event.bet(ana, "0,2k")
        await event.bet(ben, 10)
        assert "bet 200" in said(event.table_of(ana))


async def test_suggestions_are_in_the_members_words_and_can_be_sent(club_with):
    async with club_with() as club:
        club.locales[club.ana.id] = "de"
        (choice, *_) = await club.ana.autocomplete(club.channel, "blackjack", "bet", "alle")
        assert choice["name"] == "1.000 (alles)"

        for sent in (choice["value"], choice["name"]):
            await club.bet(club.ana, 7)
            await club.bet(club.ana, sent)
            assert "Ana bets 1,000" in club.text
