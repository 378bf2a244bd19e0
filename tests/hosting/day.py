"""A small server's day, for the memory benchmark and the tests of what each process loads."""

from tests.bench.stage import Player
from tests.loopback.messages import Upload
from tests.process.house import told

PAGES = (
    "stats",
    "strategy",
    "rules",
    "history",
    "practice",
    "leaderboard",
    "fair",
    "help",
    "daily",
    "challenge",
)


async def spend_a_day(guild, clicks=40, players=3):
    """Members play, ask for hints and read every page. Then an admin exports the balances."""
    guild.discord.edits_replace_pictures = True
    await done(guild.member(manage_server=True).slash(guild.channel(), "casino table", look="felt"))
    for number in range(players):
        player = Player(guild, number)
        await player.sit()
        for _ in range(clicks):
            if "Hint" in player.table.buttons:
                await done(player.member.click(player.table, "Hint"))
            await player.click()
        for page in PAGES:
            await done(player.member.slash(player.channel, page))
    assert (await done(guild.member(manage_server=True).slash(player.channel, "casino export"))).files


async def done(answer):
    await told(answer)
    assert not any(words in answer.text for words in ("went wrong", "too fast", "more memory")), answer
    return answer


def balances_file(rows):
    lines = (f"{812345678901234567 + 7919 * row},Member {row},{row}\n" for row in range(rows))
    return Upload("balances.csv", f"user_id,name,balance\n{''.join(lines)}".encode())
