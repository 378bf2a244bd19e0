"""A visit to everything: some rounds, then every command, and every button, menu and form that it leads to.

The commands come from the bot's own tree, so a new one is on the tour at once.
"""

import re

from simcord.backend.serializers import message_payload

from tests.club import parts

# Ana splits eights and doubles; Ben busts; Cho has blackjack. The dealer shows an ace, and ends on 17.
CARDS = "8s Ts As Ad 8h 6h Kh 6c  3d 9c Tc  Td " + "Ts 9d 6h 8c " * 8
TYPED = "7"  # in any form, and as a reason
CLICK = 3  # the type of interaction
# These take away what the other commands show, so they come last.
LAST = (
    "privacy",
    "casino ban",
    "casino unban",
    "staff ban",
    "staff unban",
    "casino close",
    "staff close",
    "casino end-season",
)
SHOWN = ("content", "label", "placeholder", "description", "title")


async def tour(club):
    """Every text that was sent to Discord on the way."""
    start = len(club.env.http_requests)
    await _play(club)
    await _be_refused(club)
    await _stock_the_shop(club)
    await _hold_tournaments(club)
    await _practise(club)
    commands = [each for each in club.env.bot.tree.walk_commands() if hasattr(each, "parameters")]
    commands.sort(key=lambda each: LAST.index(each.qualified_name) if each.qualified_name in LAST else -1)
    pressed = set()
    for command in commands:
        who = club.boss if command.root_parent or command.name == "help" else club.ana
        answer = await club.slash(who, command.qualified_name, **_required(club, command))
        await _explore(club, who, answer, pressed)
    await club.slash(club.ben, "leaderboard", season=1)
    await club.wait(7 * 24 * 3600)  # for the week's podium
    await _explore(club, club.ana, await club.slash(club.ana, "champions"), set())
    await _explore(club, club.boss, await club.admin("log"), set())
    return [text for request in club.env.http_requests[start:] for text in texts_in(request.json)]


async def _play(club):
    """By the buttons' ids, since a test may have changed their labels."""

    async def press(who, *actions):
        for action in actions:
            ((message, custom_id),) = [
                (message, part["custom_id"])
                for message in club.channel.history()
                for part in parts(message)
                if re.match(rf"table:\d+:{action}\b", part.get("custom_id", ""))
            ]
            await who.click(message, custom_id=custom_id)
            await club.wait(1)

    for player in club.players[:3]:
        await club.slash(player, "blackjack", bet="100", pairs="5", plus3="5")
    await press(club.ana, "deal", "hint", "insure")
    await club.wait(15)
    await press(club.ana, "hint", "split", "double", "stand")
    await press(club.ben, "hit", "leave")
    await press(club.ana, "again:same")
    await club.wait(600)


async def _be_refused(club):
    broke = club.players[3]
    for amount in ("0", "1.5", "lots", "9000", "99999"):
        await club.bet(club.ben, amount)
        await club.slash(club.ben, "give", member=club.cho, amount=amount)
    await club.wait(10)
    await club.slash(club.ben, "give", member=club.ben, amount="1")
    await club.admin("take", member=club.ben, amount="99999", reason=TYPED)
    await club.admin("set", member=broke, amount="0", reason=TYPED)
    await _explore(club, broke, await club.bet(broke), set())
    await club.admin("economy", starting_chips=0, bailout=1)
    await club.admin("table", min_bet=2)
    await club.admin("table", min_bet=99_999)


async def _stock_the_shop(club):
    club.ware = club.guild.create_role(TYPED)
    await club.let_roles_be_given()
    await club.admin("sell", role=club.ware, price=TYPED, days=7)
    await club.admin("community", champion_role=club.guild.create_role(TYPED), seasons="monthly")


async def _hold_tournaments(club):
    """One of each format, played by the clock but for a bet or two."""

    async def press(who, pattern):
        for channel in (club.channel, *club.channel.threads):
            for message in channel.history(viewer=who):
                for part in parts(message):
                    if re.match(pattern, part.get("custom_id", "")):
                        await club.wait(1)
                        return await who.click(message, custom_id=part["custom_id"])
        raise AssertionError(f"No button is {pattern}.")

    for number, options in enumerate(({"format": "tables"}, {"format": "race", "window": "10m"}), 1):
        await club.slash(club.boss, "tournament create", buy_in=1, hands=1, prize=7, **options)
        for who in club.players[:2]:
            await press(who, f"tournament:{number}:join")
        await club.slash(club.boss, "tournament start")
        await press(club.ana, f"tournament:{number}:table")
        await club.ana.submit_modal(await press(club.ana, "contest:.*:bet"), {"answer": "17"})
        await _explore(club, club.ana, await club.slash(club.ana, "tournament list"), set())
        for _ in range(21):
            await club.wait(30)


async def _practise(club):
    """Two questions of each topic, and a practice tournament with its review."""

    async def press_on(page, pattern, times):
        for _ in range(times):
            await club.wait(1)
            ids = [part.get("custom_id", "") for part in parts(page) if not part.get("disabled")]
            if wanted := [each for each in ids if re.search(pattern, each)]:
                await club.ana.click(page, custom_id=wanted[0])

    for topic in ("insurance", "running-count", "true-count", "deviations"):
        await press_on((await club.slash(club.ana, "practice", topic=topic)).response, "^practice:", 5)
    table = (await club.slash(club.ana, "tournament practice", hands=1)).response
    await press_on(table, ":(tap:max|decline|stand|review)", 5)


def _required(club, command):
    filler = {
        "role": club.ware,
        "format": "race",
        "price": TYPED,
        "member": club.ben,
        "amount": TYPED,
        "reason": TYPED,
        "file": ("7.csv", f"id,balance\n{club.ben.id},7\n{club.cho.id},-7".encode()),
    }
    return {option.name: filler[option.name] for option in command.parameters if option.required}


async def _explore(club, who, answer, pressed):
    """Each control is used as it was first shown, although an earlier one may have replaced the page."""
    await club.wait(1)  # for the flood guard
    if answer.modal:
        answer = await who.submit_modal(answer, {"answer": TYPED})
    if not (message := (answer.followups or [answer.response])[-1]):
        return
    backend = club.env.backend
    shown = dict(message_payload(backend, backend.get_message(message.channel_id, message.id)))
    for data in list(_controls(club, message)):
        # One of each kind is enough: ids and cards vary without end.
        kind = re.sub(r"\d+|^practice:.*", "", ":".join([data["custom_id"], *data.get("values", ())]))
        if kind not in pressed:
            pressed.add(kind)
            result = await who._dispatch_interaction(
                CLICK, club.channel, data, extra={"message": shown}, source_message_id=message.id
            )
            await _explore(club, who, result, pressed)


def _controls(club, message):
    for part in parts(message):
        if "custom_id" in part and not part.get("disabled"):
            data = {"custom_id": part["custom_id"], "component_type": part["type"]}
            if "channel_types" in part:
                data["values"] = [str(club.channel.id)]
            yield from [data | {"values": [each["value"]]} for each in part.get("options", ())] or [data]


def texts_in(json):
    if isinstance(json, list):
        for item in json:
            yield from texts_in(item)
    elif isinstance(json, dict):
        for key, value in json.items():
            yield from [value] if key in SHOWN and isinstance(value, str) else texts_in(value)
