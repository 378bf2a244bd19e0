import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chips import CEILING, CHIP, chips
from bot.text.amounts import TooFewChips, parse_amount, parse_exact, suggest
from bot.text.refusal import Refusal

LIMITS = {"lowest": CHIP, "highest": 10_000 * CHIP}


def bet(text, balance=5_001.5, **limits):
    return parse_amount(text, balance=int(balance * CHIP), **(LIMITS | limits)) / CHIP


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (250, ["250", " 250 ", "$250", "€ 250", "250€", "250.00", "250 chips", "٢٥٠", "２５０", "\u200e२५०"]),
        (1_000, ["1,000", "1 000", "1\xa0000", "1\u202f000", "1’000", "١٬٠٠٠", "1K", "1 k", "0.001m"]),
        (2_500, ["2.5k", "２．５Ｋ", "half", "HALF", "50%", "50 %", "٥٠٪", "2,500 (half)"]),
        (5_001, ["all", "All in", "max", "100%"]),
        (625, ["12.5%", ".625k"]),
        (1, ["min", "1"]),
    ],
)
def test_bets_are_read_as_people_type_them(expected, spellings):
    assert {text: bet(text) for text in spellings} == dict.fromkeys(spellings, expected)


@pytest.mark.parametrize(
    ("cause", "spellings"),
    [
        ("ambiguous", ["1.000", "1,5", "1,00", "0,100", "1 0", "1,000 000", "1.2.3", "2,5k"]),
        ("missing", ["", "  ", "$"]),
        ("too little", ["0", "0k"]),
        ("too much", ["10001", "1m", "1,00,000"]),
        ("negative", ["-5", "−5", "-$5", "$-5", "-5%"]),
        ("whole number", ["1.5", "0.5", "1.2345k"]),
        ("not an amount", ["nan", "inf", "1e99", "10²", "1_000", "0x10", "k", "%", "@everyone", "5k%"]),
        ("too long", ["9" * 400, "9" * 6000]),
        ("percentage", ["0%", "101%"]),
    ],
)
def test_a_bad_amount_is_refused_with_its_cause_and_the_limits(cause, spellings):
    for text in spellings:
        with pytest.raises(Refusal, match=rf"{cause}.* Bets run from 1 to 10,000\.$") as caught:
            bet(text)
        assert not isinstance(caught.value, TooFewChips)
        assert "@" not in str(caught.value)


def test_all_and_max_stop_at_the_limit_but_a_share_does_not():
    assert bet("all", 50_000) == bet("max", 50_000) == 10_000
    with pytest.raises(Refusal, match="comes to 25,000"):
        bet("half", 50_000)


@pytest.mark.parametrize("text", ["1", "min", "all", "max", "half", "25%"])
def test_too_few_chips_names_the_balance(text):
    with pytest.raises(TooFewChips, match=r"balance is 0\.5"):
        bet(text, 0.5)


def test_a_small_share_of_a_sufficient_balance_is_not_too_few_chips():
    with pytest.raises(Refusal, match="Gifts run from 10 to") as caught:
        bet("half", 15, lowest=10 * CHIP, noun="gift")
    assert not isinstance(caught.value, TooFewChips)


@given(st.integers(0, CEILING))
def test_an_exact_amount_reads_back_as_it_is_shown(amount):
    assert parse_exact(chips(amount)) == amount


def test_exact_amounts_take_suffixes_but_no_words():
    assert [parse_exact(text) for text in ("0", "1.2345k", "10B")] == [0, 123_450, CEILING]
    for text in ("all", "min", "50%", "0.001", "1.250", "-1", "10000000000.01", ""):
        with pytest.raises(Refusal, match="from 0 to 10,000,000,000"):
            parse_exact(text)


def labels(text, balance):
    return [label for label, _ in suggest(text, balance=balance * CHIP, **LIMITS)]


def test_suggestions_say_what_the_text_means():
    assert labels("", 60) == ["1 (min)", "2", "5", "10", "25", "30 (half)", "50", "60 (all)"]
    assert labels("2.5k", 5_000) == ["2,500"]
    assert labels("25%", 1_000) == ["250 (25%)"]
    assert labels("M", 1_000) == ["1 (min)", "1,000 (max)"]
    assert labels("500", 60) == ["Your balance is 60, too little for a bet of 500."]


@given(st.text("0159,. k%-$almx٢", max_size=6) | st.text(max_size=120), st.integers(0, CEILING))
def test_a_suggestion_fits_discord_and_its_label_and_value_agree(text, balance):
    def outcome(typed):
        try:
            return parse_amount(typed, balance=balance, **LIMITS)
        except Refusal:
            return None

    choices = suggest(text, balance=balance, **LIMITS)

    assert 1 <= len(choices) <= 25
    for label, value in choices:
        assert 1 <= len(label) <= 100 and 1 <= len(value) <= 100
        assert outcome(label) == outcome(value)
    if outcome(text) is not None:
        assert outcome(choices[0][1]) == outcome(text)
