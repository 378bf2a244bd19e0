"""Who reads which language."""

import pytest

from tests.club import buttons, parts, refused, said
from tests.features.community.helpers import CARDS, at, posts, score, wait_until, with_news
from tests.languages.limits import Shown

# Hit, Stand, Deal and Hint, and a balance of 1,100.
WORDS = {
    "de": ("Ziehen", "Halten", "Austeilen", "Tipp", "1.100 Chips"),
    "es-ES": ("Pedir", "Plantarse", "Repartir", "Tip", "1.100 fichas"),
    "fr": ("Tirer", "Rester", "Distribuer", "Aide", "1\u202f100 jetons"),
    "ja": ("ヒット", "スタンド", "配る", "ヒント", "1,100チップ"),
    "pt-BR": ("Pedir", "Parar", "Dar cartas", "Dica", "1.100 fichas"),
    "ru": ("Ещё", "Хватит", "Раздать", "💡", "1\xa0100 фишек"),
    "tr": ("Kart çek", "Dur", "Dağıt", "İpucu", "1.100 çip"),
}


async def speak(club, language, **where):
    return await club.admin("language", language=language, **where)


def ids(message):
    return {part["label"]: part["custom_id"] for part in parts(message) if part["type"] == 2}


def table_in(channel):
    (table,) = (
        each
        for each in channel.history()
        if not each.flags.ephemeral and any(":leave" in custom_id for custom_id in ids(each).values())
    )
    return table


@pytest.mark.parametrize("language", WORDS)
async def test_a_round_a_refusal_and_a_hint(club_with, language):
    hit, stand, deal, hint, balance = WORDS[language]
    async with club_with(CARDS) as club:
        ana = club.ana
        await speak(club, language)
        club.locales[ana.id] = language
        refusal = refused(await club.bet(ana, 5000))
        await club.bet(ana)
        await ana.click(table_in(club.channel), label=deal)
        playing = table_in(club.channel)
        advice = refused(await ana.click(playing, label=hint))
        assert buttons(playing)[:2] == [hit, stand]
        await ana.click(playing, label=stand)

        result = said(table_in(club.channel))
        assert "+100" in result and balance in result
        assert stand.casefold() in advice.casefold() and "%" in advice
        assert "000" in refusal
        assert not {"the", "your", "you", "wins", "is"} & set(f"{refusal} {advice} {result}".lower().split())


async def test_public_messages_are_english_until_an_admin_chooses(club_with):
    async with club_with(CARDS) as club:
        club.locales = {club.ana.id: "de", club.ben.id: "es-419", club.cho.id: "ko"}
        await club.deal()

        assert "Your turn, Ana" in club.text
        answers = [refused(await club.slash(who, "history")) for who in club.players[:4]]
        assert answers[2] == answers[3] and len(set(answers)) == 3
        club.locales[club.ben.id] = "es-ES"
        assert refused(await club.slash(club.ben, "history")) == answers[1]


async def test_a_private_answer_and_a_solo_table_follow_the_member(club_with):
    async with club_with(CARDS) as club:
        await speak(club, "ru")
        club.locales[club.ana.id] = "de"
        await club.bet(club.ana)

        assert WORDS["ru"][2] in buttons(table_in(club.channel))
        assert "фишек" in said(await club.slash(club.ana, "give", member=club.ben, amount="10"))
        assert "Your turn" in said(await club.slash(club.ben, "solo", bet="10"))
        solo = (await club.slash(club.ana, "solo", bet="10")).response
        assert WORDS["de"][0] in buttons(solo)
        await club.wait(301)
        assert "+10" in said(solo) and "Chips" in said(solo)


async def test_a_channels_language_holds_for_threads_timers_and_restarts(club_with):
    async with club_with(CARDS) as club:
        other = club.guild.create_text_channel("other")
        await speak(club, "fr")
        await speak(club, "ja", channel_only=True)
        await club.ben.slash(other, "blackjack", bet="10")
        await club.bet(club.ana)
        await club.restart()
        await club.wait(16)

        assert WORDS["ja"][0] in buttons(table_in(club.channel))
        assert WORDS["fr"][0] in buttons(table_in(other))
        await club.wait(300)
        assert WORDS["ja"][4] in said(table_in(club.channel))

        await club.slash(club.boss, "tournament create", format="tables")
        sign_up = club.channel.history()[-1]
        for who in (club.ana, club.cho):
            await who.click(sign_up, custom_id="tournament:1:join")
        await club.slash(club.boss, "tournament start", number=1)
        (thread,) = club.channel.threads
        assert "トーナメント" in said(sign_up) and "ハンド" in said(thread.history()[-1])

        assert "Français" in said(await speak(club, "server", channel_only=True))
        await club.admin("close")
        await club.bet(club.ben)
        assert WORDS["fr"][2] in buttons(table_in(club.channel))
        assert "for a channel" in refused(await speak(club, "server"))


async def test_the_set_ups_language_reaches_the_lobby_and_announcements(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club)
        page = (await club.admin("setup")).response
        await club.boss.select(page, ["ru"])
        for _ in range(3):
            await club.boss.click(page, label="Keep it as it is")
        await score(club, ana=100)
        await wait_until(club, at("01-05 00:10"))

        assert "The casino is open" in said(page) and any(
            "Стол" in buttons(each) for each in club.channel.history()
        )
        (podium,) = posts(news)
        assert "недел" in podium.lower() and "Ana" in podium
        assert "speak Русский" in said(await club.admin("log"))


async def test_each_move_has_one_symbol_colour_and_place_in_every_language(club_with):
    async with club_with("8s 9d 8h 8c Td") as club:
        looks = set()
        for who, language in zip(club.players, WORDS, strict=False):
            await club.admin("close")
            club.locales[who.id] = language
            table = (await club.slash(who, "solo", bet="10")).response
            rows = [part["components"] for part in parts(table) if part["type"] == 1][:2]
            looks.add(tuple(tuple((each["emoji"]["name"], each["style"]) for each in row) for row in rows))

        ((first, second),) = looks
        symbols, colours = zip(*first, *second, strict=True)
        assert len(set(symbols)) == len(set(colours)) == 4


async def test_seven_full_seats_fit_in_every_language(club_with, monkeypatch):
    """The longest names, currency and bets, with side bets, and four hands each."""
    currency, shown = "W" * 20, Shown(monkeypatch)
    async with club_with(shuffle=lambda secret, salt, decks: ["8s"] * (52 * decks)) as club:
        players = [club.member(f"{'_' * 31}{number}") for number in range(7)]
        await club.admin("economy", currency=currency)
        await club.admin("rules", decks=8, double="any", surrender=True)
        await club.admin("table", max_bet=10**8)
        for who in players:
            await club.grant(who, 5 * 10**9)
            await club.slash(who, "blackjack", bet="99,999,999", pairs="99,999,999", plus3="99,999,999")
        await club.press(players[0], "Deal")
        for who in players:
            await club.press(who, *["Split"] * 3, *["Double"] * 4)
            await club.wait(1)
        assert club.text.count("24") >= 28 and "Same bet" in club.buttons
        for command in ("rules", "strategy", "stats", "history", "help"):
            await club.slash(players[0], command)

    assert list(shown.past_a_limit(currency)) == []
