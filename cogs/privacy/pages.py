"""The privacy menu, and where each of its buttons leads."""

import asyncio
from typing import Literal

from discord import ButtonStyle

from bot.bank.books import Books
from bot.features.privacy import member_data
from bot.features.privacy.download import write_for_upload
from bot.features.records.scoring import Scorer
from bot.features.tournaments import entering
from bot.features.tournaments.entering import Entries
from bot.store.scratch import scratch_folder
from bot.text.messages import Message, joined, layout, msg
from bot.ui.casino import Casino
from bot.ui.host import host_lines
from bot.ui.layout import RED, Component, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import bullets, small

Days = Literal[1, 7, 30]

_BREAKS: dict[Days, tuple[Message, Message]] = {  # the button, and the question
    1: (msg("A day"), msg("### Take a break for a day?")),
    7: (msg("A week"), msg("### Take a break for a week?")),
    30: (msg("A month"), msg("### Take a break for a month?")),
}
# This must agree with docs/privacy.md.
_KEPT = joined(
    "\n",
    msg("**Your user id stays**, so that no limit resets, with:"),
    *bullets(
        msg("an empty wallet, and your claim and gift limits"),
        msg("any ban, break, or wish to keep wins quiet"),
        msg("any role that must be taken back"),
        msg("what you did as an admin"),
        msg("a note for any ranking or tournament under way"),
    ),
    layout(""),  # A blank line ends the list.
    small(msg("Past rounds, transfers, ranks and shuffle words stay, but anonymously.")),
)


@route("privacy:menu")
async def show_menu(casino: Casino, reply: Reply) -> None:
    member = await casino.bank.read(reply.server, Books.member, reply.player.id)
    on_break = member.break_until > casino.bank.clock()
    summary = msg(
        "The dealer keeps your user id and display name, your balance and its changes, the rounds you play, "
        "your practice, badges and honours, and the roles that you buy or win. It cannot read your "
        "messages. You play for {currency}: play money, which can never be bought or cashed out."
    )
    await reply.show(
        Panel(
            text(msg("## Your data in this server"), summary, *host_lines(casino)),
            row(
                button(msg("Download my data"), download.id()),
                button(msg("Delete my data"), ask_to_erase.id(), ButtonStyle.danger),
            ),
            *_about_big_wins(bool(member.quiet)),
            text(_break_runs(member.break_until)) if on_break else None,
            text(msg("**Take a break** from playing, for")),
            row(*(button(label, ask_to_take_break.id(days)) for days, (label, _) in _BREAKS.items())),
        )
    )


@route("privacy:wins:{wish}")
async def choose_quiet(casino: Casino, reply: Reply, wish: Literal["quiet", "announce"]) -> None:
    await casino.bank.write(reply.server, member_data.set_quiet, reply.player.id, wish == "quiet")
    await show_menu(casino, reply)


def _about_big_wins(quiet: bool) -> list[Component]:
    if quiet:
        switch = button(msg("Allow announcements"), choose_quiet.id("announce"))
        return [text(msg("**Your big wins** are never announced.")), row(switch)]
    switch = button(msg("Keep my wins quiet"), choose_quiet.id("quiet"))
    return [text(msg("**Your big wins** may be announced in this server.")), row(switch)]


@route("privacy:download")
async def download(casino: Casino, reply: Reply) -> None:
    async with casino.workers.files.take(reply.requester):
        await casino.core.service(Scorer).try_to_catch_up(reply.server)
        with scratch_folder(casino.bank.database.engine.scratch) as folder:
            whose = casino.bank.database.backend, reply.server, reply.player.id
            largest_bytes = reply.interaction.filesize_limit
            files = await casino.workers.bulk.run_for(
                reply.requester, write_for_upload, *whose, folder, largest_bytes
            )
            for part, file in enumerate(files, 1):
                await reply.send_file(
                    _caption(part, len(files)), file.name, await asyncio.to_thread(file.read_bytes)
                )


def _caption(part: int, parts: int) -> Message:
    if parts == 1:
        return msg("Everything that the dealer keeps about you here.")
    return msg(
        "Everything that the dealer keeps about you here, part {part} of {parts}.", part=part, parts=parts
    )


@route("privacy:delete")
async def ask_to_erase(casino: Casino, reply: Reply) -> None:
    await casino.bank.read(reply.server, member_data.require_nothing_staked, reply.player.id)
    entries = await casino.bank.read(reply.server, entering.at_stake, reply.player.id, keeps_results=False)
    loss = msg("Your {currency}, history, statistics, badges and name in this server will be gone for good.")
    warning = joined(
        "\n",
        *(msg("You will be withdrawn from tournament {number}.", number=each) for each in entries.withdrawn),
        *(
            msg("⚠️ You will lose your place in tournament {number}, with any buy-in and prize.", number=each)
            for each in entries.forfeited
        ),
        joined("\n\n", loss, _KEPT),
    )
    yes = erase_with_entries.id(tag) if (tag := _tag(entries)) else erase.id()
    await reply.update(_confirm(msg("### Delete your data?"), warning, msg("Yes, delete it"), yes))


@route("privacy:erase")
async def erase(casino: Casino, reply: Reply) -> None:
    await erase_with_entries(casino, reply, "")


@route("privacy:erase:{shown}")
async def erase_with_entries(casino: Casino, reply: Reply, shown: str) -> None:
    user = reply.player.id

    def is_as_shown(books: Books) -> bool:
        is_second_tap = not books.member(user).name
        now = _tag(entering.at_stake(books, user, keeps_results=False))
        return now == shown or (is_second_tap and not now)

    if await member_data.erase_member(
        casino.core, reply.server, user, reply.interaction.id, only_if=is_as_shown
    ):
        await reply.update(Panel(text(msg("Your data has been deleted.")), text(_KEPT)))
    else:
        await ask_to_erase(casino, reply)


@route("privacy:break:{days}")
async def ask_to_take_break(casino: Casino, reply: Reply, days: Days) -> None:
    _, question = _BREAKS[days]
    entries = await casino.bank.read(reply.server, entering.at_stake, reply.player.id, keeps_results=True)
    warning = joined(
        "\n",
        msg("You will not be able to bet, claim or give. Nobody can end it early, not even an admin."),
        *(
            msg("You will be withdrawn from tournament {number}, and get any buy-in back.", number=each)
            for each in entries.withdrawn
        ),
        *(
            msg("⚠️ You cannot play in tournament {number} meanwhile, and get no buy-in back.", number=each)
            for each in entries.forfeited
        ),
    )
    yes = take_break_with_entries.id(days, tag) if (tag := _tag(entries)) else take_break.id(days)
    await reply.update(_confirm(question, warning, msg("Yes, start my break"), yes))


@route("privacy:rest:{days}")
async def take_break(casino: Casino, reply: Reply, days: Days) -> None:
    await take_break_with_entries(casino, reply, days, "")


@route("privacy:rest:{days}:{shown}")
async def take_break_with_entries(casino: Casino, reply: Reply, days: Days, shown: str) -> None:
    user = reply.player.id

    def start_if_as_shown(books: Books) -> int | None:
        is_second_tap = books.member(user).break_until > books.now
        now = _tag(entering.at_stake(books, user, keeps_results=True))
        if now != shown and not (is_second_tap and shown.endswith(now)):
            return None
        return member_data.take_break(books, user, days)

    if until := await casino.bank.write(reply.server, start_if_as_shown):
        await reply.update(Panel(text(_break_runs(until))))
    else:
        await ask_to_take_break(casino, reply, days)


def _tag(entries: Entries) -> str:
    """Encode a prompt's tournaments for its button's id: those withdrawn from, then those forfeited."""
    return "".join([*(f"w{each}" for each in entries.withdrawn), *(f"f{each}" for each in entries.forfeited)])


def _break_runs(until: int) -> Message:
    return msg("Your break runs until {until:date}. Your {currency} will be here.", until=until)


def _confirm(question: Message, warning: Message, label: Message, custom_id: str) -> Panel:
    buttons = row(button(label, custom_id, ButtonStyle.danger), button(msg("Cancel"), show_menu.id()))
    return Panel(text(question, warning), buttons, colour=RED)
