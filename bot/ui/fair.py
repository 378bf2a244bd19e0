"""`/fair`: the commitments to this shoe and the next, and the proof of finished ones."""

from bot.dealer import shoes
from bot.dealer.preparing import prepare
from bot.dealer.shoes import Promise, Revealed
from bot.dealer.step import Step
from bot.engine.proof import ProofError, verify_record, write_record
from bot.engine.shoe import commitment
from bot.markup import plain, when
from bot.ui.casino import Casino
from bot.ui.layout import (
    GREEN,
    RED,
    Panel,
    button,
    divider,
    download,
    pager,
    question,
    row,
    select,
    text,
)
from bot.ui.reply import Reply
from bot.ui.wording import plural

PAGE_SIZE = 5
LONGEST_WORDS = 100  # at one time
SHOWN_WORDS = 300


async def show(casino: Casino, reply: Reply, page_text: str = "0", words: str | None = None) -> None:
    def promised(step: Step) -> tuple[int | None, list[Promise]]:
        prepare(step)
        return None if words is None else shoes.add_words(step, reply.player, words), shoes.promises(step)

    page = int(page_text)
    added_to, (this, following) = await casino.dealer.ask(reply.place, promised)
    done = await casino.bank.read(
        reply.server, shoes.finished, reply.place.channel, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    more, done = len(done) > PAGE_SIZE, done[:PAGE_SIZE]
    parts = [
        text(
            "## 🔒 Fair shuffles",
            "A secret and a salt fix a shoe's order. The dealer commits to the secret first, the shoe's "
            "first bet makes the salt, and the secret is revealed when the shoe is finished.",
            f"✅ Your words are in the salt of shoe {added_to}." if added_to else "",
        ),
        text(*_promise("This shoe", this), *_promise("The next shoe", following)),
        row(button("Add words to the salt", "words")),
        divider(),
    ]
    if done:
        lines = [
            f"Shoe {shoe.number:,} · `{shoe.commitment[:12]}` · {when(shoe.retired_at)}" for shoe in done
        ]
        options = {str(shoe.id): f"Shoe {shoe.number:,} ({shoe.commitment[:12]})" for shoe in done}
        parts += [text("**Finished shoes**", *lines), select("shoe", options, prompt="Check a finished shoe")]
    else:
        parts.append(text("No shoe has been finished in this channel yet."))
    if page or more:
        parts.append(pager("fair", page, more=more))
    await reply.show(Panel(*parts))


async def on_words(casino: Casino, reply: Reply, words: str | None = None) -> None:
    if words is None:
        hint = "Anything the dealer could not guess. Everybody can read it. It replaces your earlier words."
        await reply.ask(question("words", "Add to the next salt", "Your words", hint, LONGEST_WORDS))
    else:
        await show(casino, reply, words=words)


async def check_shoe(casino: Casino, reply: Reply, shoe_id: str) -> None:
    # Looking at its table retires a shoe that has lain unused for a day.
    place = await casino.bank.read(reply.server, shoes.place_of, int(shoe_id))
    await casino.dealer.ask(place, prepare)
    revealed = await casino.bank.read(reply.server, shoes.reveal, int(shoe_id))
    record, fault = await casino.quick.run_for(reply.player.id, _prove, revealed)
    shoe, filename = revealed.shoe, f"shoe-{revealed.number}.json"
    dealt = revealed.rounds[-1][1].position if revealed.rounds else 0
    verdict = (
        f"❌ The check failed at {plain(fault)}"
        if fault
        else f"✅ Rebuilt from its secret and salt, the shoe matches all {dealt} cards dealt in "
        f"{plural(len(revealed.rounds), 'round')}, and every payout is right."
    )
    facts = text(
        f"## Shoe {revealed.number:,}",
        verdict,
        f"Commitment `{commitment(shoe.secret)}`",
        f"Secret `{shoe.secret.hex()}`",
        f"Salt: {_shortened(shoe.salt)}",
        # Escaping adds invisible marks, and a salt copied with them would give other cards.
        "-# Copy the exact salt from the file, not from here." * (_shortened(shoe.salt) != shoe.salt),
    )
    own_check = text(f"-# Check it yourself: `blackjack-dealer verify {filename}`")
    await reply.send(
        Panel(facts, download(filename), own_check, colour=RED if fault else GREEN), {filename: record}
    )


def _prove(revealed: Revealed) -> tuple[bytes, str | None]:
    record = write_record(revealed.shoe, revealed.rounds)
    try:
        verify_record(record)
    except ProofError as fault:
        return record, str(fault)
    return record, None


def _promise(title: str, shoe: Promise) -> list[str]:
    salt = (
        f"Salt: {_shortened(shoe.salt)}" if shoe.salt else f"Words so far: {_shortened(shoe.words) or 'none'}"
    )
    return [f"**{title}** (number {shoe.number:,})", f"`{shoe.commitment}`", f"-# {salt}"]


def _shortened(words: str) -> str:
    return plain(words[:SHOWN_WORDS]) + "…" * (len(words) > SHOWN_WORDS)
