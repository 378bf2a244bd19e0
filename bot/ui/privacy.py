"""`/privacy`: download your data, delete it, or take a break."""

from discord import ButtonStyle

from bot.records import privacy
from bot.ui.casino import Casino
from bot.ui.layout import RED, Panel, button, route, row, text
from bot.ui.reply import Reply

BREAKS = {"1": "a day", "7": "a week", "30": "a month"}

_KEPT = (
    "Your user id stays, with an empty wallet, the times of your last daily, bailout and gifts, today's gift "
    "totals, and any ban or break, so that deleting resets none of them. So do words that you added to a "
    "salt, and changes that you made as an admin."
)


async def on_click(casino: Casino, reply: Reply, action: str = "menu", days: str = "") -> None:
    bank, server, user = casino.bank, reply.server, reply.player.id
    match action:
        case "download":
            data = await bank.read_long(server, privacy.download, user)
            await reply.send_file("Everything that the dealer keeps about you here.", "my-data.json", data)
        case "delete":
            await bank.read(server, privacy.require_nothing_staked, user)
            warning = "Your chips, rounds, statistics and name in this server will be gone for good."
            await reply.update(_confirm("Delete your data?", f"{warning} {_KEPT}", "Yes, delete it", "erase"))
        case "erase":
            await bank.write_long(server, privacy.erase, user, reply.interaction.id)
            await casino.dealer.forget(server, user)
            await reply.update(Panel(text(f"Your data has been deleted. {_KEPT}")))
        case "break":
            warning = (
                "You will not be able to bet, claim or give. Nobody can end it early, not even an admin."
            )
            title = f"Take a break for {BREAKS[days]}?"
            await reply.update(_confirm(title, warning, "Yes, start my break", route("rest", days)))
        case "rest":
            until = await bank.write(server, privacy.take_break, user, int(days))
            await reply.update(Panel(text(f"Your break runs until <t:{until}:f>. Your chips will be here.")))
        case _:
            await reply.show(_menu())


def _menu() -> Panel:
    return Panel(
        text(
            "## Your data in this server",
            "The dealer keeps your user id and display name, your chips and their movements, and the rounds "
            "you play. It cannot read your messages. Chips are play money: they can never be bought or "
            "cashed out.",
        ),
        row(
            button("Download my data", "privacy:download"),
            button("Delete my data", "privacy:delete", ButtonStyle.danger),
        ),
        text("**Take a break** from playing, for"),
        row(*(button(span.capitalize(), route("privacy", "break", days)) for days, span in BREAKS.items())),
    )


def _confirm(title: str, warning: str, label: str, action: str) -> Panel:
    buttons = row(
        button(label, route("privacy", action), ButtonStyle.danger), button("Cancel", "privacy:menu")
    )
    return Panel(text(f"### {title}", warning), buttons, colour=RED)
