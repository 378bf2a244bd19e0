"""The pages of `/fair`: the commitments to this shoe and the next, and the proof of finished ones."""

from functools import partial

from bot.bank.books import Books
from bot.dealer import shuffling, table_finder
from bot.dealer.preparing import prepare
from bot.dealer.shuffling import CommittedShoe
from bot.dealer.step import Step, TableRef
from bot.dealer.table_finder import TableListing
from bot.engine.shoe import commitment
from bot.features.records import badges, finished_shoes
from bot.features.records.badge_events import BadgeEvent
from bot.features.records.finished_shoes import Finished, Revealed
from bot.text.markup import plain
from bot.text.messages import Message, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.layout import (
    GREEN,
    RED,
    Component,
    Form,
    Panel,
    button,
    divider,
    download,
    pager,
    row,
    select,
    text,
)
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import small

PAGE_SIZE = 5
LONGEST_WORDS = 100  # at one time
SHOWN_WORDS = 300

_GETTING_VERIFY = msg(
    "`verify` checks a finished shoe on your own computer, and comes with this bot's source code, which "
    "its host can point you to. With Python 3.11 or later, run `pip install .` in that folder to get "
    "`blackjack-dealer verify`. It needs no Discord account."
)


async def show(
    casino: Casino, reply: Reply, table_id: int | None, page: int, words: str | None = None
) -> None:
    """With no `table_id`, show the table where the member plays."""

    def choose(books: Books) -> tuple[list[TableListing], TableRef]:
        listed = table_finder.tables_for(books, reply.place, reply.player.id)
        listed += table_finder.other_tables_of(
            books, casino.dealer.kinds.values(), reply.place, reply.player.id
        )
        named = [each.ref for each in listed if each.ref.id == table_id]
        return listed, named[0] if named else table_finder.default_table(books, listed, reply.player.id)

    def commitments(step: Step) -> tuple[int | None, list[CommittedShoe]]:
        prepare(step)
        added_to = None
        if words is not None:
            added_to = shuffling.add_words(step, reply.player, words)
            badges.record_badge_event(step.books, reply.player.id, BadgeEvent.WORDS_ADDED)
        return added_to, shuffling.committed_shoes(step)

    listed, ref = await casino.bank.read(reply.server, choose)
    tables = {str(each.ref.id): each.ref.kind.label(each.ref, each.ordinal) for each in listed}
    added_to, (this, following) = await casino.dealer.ask(ref, commitments)
    done = await casino.bank.read(
        reply.server, finished_shoes.finished, ref.id, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    more = len(done) > PAGE_SIZE
    await reply.show(
        Panel(
            text(
                msg("## 🔒 Fair shuffles"),
                msg(
                    "A secret and a salt fix a shoe's order. The dealer commits to the secret first, the "
                    "shoe's first bet makes the salt, and the secret is revealed when the shoe is finished."
                ),
                msg("✅ Your words are in the salt of shoe {number}.", number=added_to) if added_to else None,
            ),
            select(choose_table.id(), tables, chosen={str(ref.id)}) if len(tables) > 1 else None,
            text(
                msg("**This shoe** (number {number})", number=this.number),
                *_commitment(this),
                msg("**The next shoe** (number {number})", number=following.number),
                *_commitment(following),
            ),
            row(button(msg("Add words to the salt"), add_words.id(ref.id))),
            divider(),
            *_finished(done[:PAGE_SIZE]),
            pager(partial(turn_page.id, ref.id), page, more=more) if page or more else None,
            text(small(_GETTING_VERIFY)),
        )
    )


@route("fair")
async def choose_table(casino: Casino, reply: Reply) -> None:
    await show(casino, reply, int(reply.chosen), 0)


@route("fair:{table_id}:{page}")
async def turn_page(casino: Casino, reply: Reply, table_id: int, page: int) -> None:
    await show(casino, reply, table_id, page)


@route("words:{table_id}")
async def add_words(casino: Casino, reply: Reply, table_id: int) -> None:
    """Handles both the button and the form that it opens."""
    if reply.typed is not None:
        await show(casino, reply, table_id, 0, reply.typed)
        return
    advice = msg(
        "Anything the dealer could not guess. Everybody can read it. It replaces your earlier words."
    )
    await reply.ask(
        Form(add_words.id(table_id), msg("Add to the next salt"), msg("Your words"), advice, LONGEST_WORDS)
    )


@route("shoe")
async def choose_shoe(casino: Casino, reply: Reply) -> None:
    await check_shoe(casino, reply, int(reply.chosen))


@route("shoe:{shoe_id}")
async def check_shoe(casino: Casino, reply: Reply, shoe_id: int) -> None:
    table_id = await casino.bank.read(reply.server, finished_shoes.table_of, shoe_id)
    if ref := await casino.dealer.find(table_id, reply.place):
        await casino.dealer.ask(ref, prepare)  # This retires a shoe that has lain unused for a day.
    revealed = await casino.bank.read(reply.server, finished_shoes.reveal, shoe_id, ref)
    record, fault = await casino.workers.quick.run_for(reply.requester, finished_shoes.prove, revealed)
    shoe, filename = revealed.shoe, f"shoe-{revealed.number}.json"
    # Escaping adds invisible marks, and a salt copied with them would give other cards.
    shown_exactly = plain(_shortened(shoe.salt)) == shoe.salt
    facts = text(
        msg("## Shoe {number}", number=revealed.number),
        msg("❌ The check failed: `{fault:raw}`", fault=fault.replace("`", "'"))
        if fault
        else _verdict(revealed),
        msg("Commitment `{commitment:raw}`", commitment=commitment(shoe.secret)),
        msg("Secret `{secret:raw}`", secret=shoe.secret.hex()),
        msg("Salt: {salt}", salt=_shortened(shoe.salt)),
        None if shown_exactly else small(msg("Copy the exact salt from the file, not from here.")),
    )
    own_check = text(
        small(msg("Check it yourself: `blackjack-dealer verify {file:raw}`", file=filename)),
        small(_GETTING_VERIFY),
    )
    await reply.send(
        Panel(facts, download(filename), own_check, colour=RED if fault else GREEN), {filename: record}
    )
    await badges.try_to_record(casino.bank, reply.server, reply.player.id, BadgeEvent.SHOE_CHECKED)


def _verdict(revealed: Revealed) -> Message:
    return plural(
        "✅ Rebuilt from its secret and salt, the shoe matches all {cards} cards dealt in {count} round, "
        "and every payout is right.",
        "✅ Rebuilt from its secret and salt, the shoe matches all {cards} cards dealt in {count} rounds, "
        "and every payout is right.",
        count=len(revealed.rounds),
        cards=revealed.rounds[-1][1].position if revealed.rounds else 0,
    )


def _commitment(shoe: CommittedShoe) -> list[Message]:
    if shoe.salt:
        salt = msg("Salt: {salt}", salt=_shortened(shoe.salt))
    elif shoe.words:
        salt = msg("Words so far: {words}", words=_shortened(shoe.words))
    else:
        salt = msg("Words so far: none")
    return [layout("`{commitment:raw}`", commitment=shoe.commitment), small(salt)]


def _finished(shoes: list[Finished]) -> list[Component]:
    if not shoes:
        return [text(msg("No shoe has been finished at this table yet."))]
    lines, options = [], {}
    for shoe in shoes:
        number, seal = shoe.number, shoe.commitment[:12]
        lines.append(
            msg("Shoe {number} · `{seal:raw}` · {at:when}", number=number, seal=seal, at=shoe.retired_at)
        )
        options[str(shoe.id)] = msg("Shoe {number} ({seal:raw})", number=number, seal=seal)
    return [
        text(msg("**Finished shoes**"), *lines),
        select(choose_shoe.id(), options, prompt=msg("Check a finished shoe")),
    ]


def _shortened(words: str) -> str:
    return words if len(words) <= SHOWN_WORDS else f"{words[:SHOWN_WORDS]}…"
