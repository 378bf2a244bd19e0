"""An import's preview: how the file was read, what will change, and the controls to read it another way."""

from collections.abc import Callable, Iterator

from discord import ButtonStyle

from bot.features.imports.choices import Choices, parse_scale
from bot.features.imports.columns import MOST_PARTS
from bot.features.imports.compare import BalanceChange, Comparison
from bot.features.imports.importer import Importer, Preview
from bot.features.imports.report import FileReport
from bot.store.queries.imports import Method
from bot.text.messages import Message, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Component, Form, Panel, button, download, row, select, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import name_or_mention, small

_LONGEST_TYPED = 40
_TOO_RICH_BETS = 1_000  # A balance of so many of the largest bets was probably earned on another scale.
_ONLY_EDITS, _EVERYBODY = "edits", "everybody"


@route("import:{import_id}:confirm", for_admins=True)
async def confirm_import(casino: Casino, reply: Reply, import_id: int) -> None:
    size = await casino.core.service(Importer).confirm(reply.server, reply.player.id, import_id)
    await reply.update(
        Panel(text(plural("Imported {count} balance.", "Imported {count} balances.", count=size)))
    )


@route("import:{import_id}:cancel", for_admins=True)
async def cancel_import(casino: Casino, reply: Reply, import_id: int) -> None:
    await casino.core.service(Importer).cancel(reply.server, import_id)
    await reply.update(Panel(text(msg("Cancelled. No balance has changed."))))


@route("import:{import_id}:method", for_admins=True)
async def choose_method(casino: Casino, reply: Reply, import_id: int) -> None:
    everybody = reply.chosen == _EVERYBODY
    await _read_again(casino, reply, import_id, lambda choices: choices._replace(set_everybody=everybody))


@route("import:{import_id}:columns", for_admins=True)
async def choose_columns(casino: Casino, reply: Reply, import_id: int) -> None:
    columns = tuple(sorted(map(int, reply.all_chosen)))
    await _read_again(casino, reply, import_id, lambda choices: choices._replace(columns=columns))


@route("import:{import_id}:server", for_admins=True)
async def choose_server(casino: Casino, reply: Reply, import_id: int) -> None:
    await _read_again(casino, reply, import_id, lambda choices: choices._replace(server=reply.chosen))


@route("import:{import_id}:other-server", for_admins=True)
async def type_server(casino: Casino, reply: Reply, import_id: int) -> None:
    if reply.typed is None:
        label, advice = msg("Server id"), msg("As it stands in the file")
        await reply.ask(Form(type_server.id(import_id), msg("Whose rows?"), label, advice, _LONGEST_TYPED))
        return
    server = reply.typed.strip()
    await _read_again(casino, reply, import_id, lambda choices: choices._replace(server=server))


@route("import:{import_id}:scale", for_admins=True)
async def type_scale(casino: Casino, reply: Reply, import_id: int) -> None:
    if reply.typed is None:
        label = msg("Multiply the file's amounts by")
        advice = msg("Such as 10, 0.5 or 1/1000. With 1 they stay as they are.")
        await reply.ask(Form(type_scale.id(import_id), msg("Scale amounts"), label, advice, _LONGEST_TYPED))
        return
    scale = parse_scale(reply.amount(reply.typed))
    await _read_again(casino, reply, import_id, lambda choices: choices._replace(scale=scale))


async def _read_again(
    casino: Casino, reply: Reply, import_id: int, choose: Callable[[Choices], Choices]
) -> None:
    async with casino.workers.files.take(reply.requester):
        preview = await casino.core.service(Importer).revise(
            reply.requester, import_id, choose, reply.interaction.filesize_limit
        )
        await show_preview(reply, preview)


async def show_preview(reply: Reply, preview: Preview) -> None:
    files = preview.comparison.files if reply.interaction.app_permissions.attach_files else {}
    panel = _panel(preview, list(files))
    if reply.clicked:
        await reply.update_with_files(panel, files)
    else:
        await reply.send(panel, files)


def _panel(preview: Preview, files: list[str]) -> Panel:
    report, comparison = preview.report, preview.comparison
    remarks = [*report.notes, *_about_the_export(comparison)]
    notes = text(*map(small, remarks)) if remarks else None
    if report.question:
        question = text(msg("### One choice before the import"), report.question)
        return Panel(question, notes, *_controls(preview.id, report), colour=GOLD)
    warnings = list(_warnings(report, comparison))
    return Panel(
        text(*_summary(report.method, comparison)),
        notes,
        text(*warnings) if warnings else None,
        text(*_changes(comparison)),
        text(small(_about_the_list(has_file=bool(files)))) if comparison.changed else None,
        *map(download, files),
        *_controls(preview.id, report),
        colour=GOLD,
    )


def _summary(method: Method, comparison: Comparison) -> Iterator[Message]:
    if method == Method.EDITS:
        yield plural("### Import {count} edit?", "### Import {count} edits?", count=comparison.size)
        yield msg("Each edit is added to the member's present balance, so play since the export is kept.")
        return
    yield plural("### Import {count} balance?", "### Import {count} balances?", count=comparison.size)
    if not comparison.replaced:
        yield msg("The total is **{total:amount}**.", total=comparison.total)
        return
    yield plural(
        "The total is **{total:amount}**, and it replaces {count} existing balance of {replaced:chips}.",
        "The total is **{total:amount}**, and it replaces {count} existing balances of {replaced:chips}.",
        count=comparison.replaced,
        total=comparison.total,
        replaced=comparison.replaced_total,
    )
    if comparison.staked and method == Method.WALLETS:
        yield msg(
            "What is on a table ({staked:amount}) stays there, on top of the imported balance.",
            staked=comparison.staked,
        )


def _about_the_export(comparison: Comparison) -> Iterator[Message]:
    if comparison.export_season:
        yield msg("This export is from season {season}.", season=comparison.export_season)
    if comparison.imported_before:
        yield msg(
            "Edits left out because they were imported before: {count}.", count=comparison.imported_before
        )
    if comparison.deleted:
        yield msg("Members left out because they have deleted their data: {count}.", count=comparison.deleted)


def _warnings(report: FileReport, comparison: Comparison) -> Iterator[Message]:
    for warning in report.warnings:
        yield layout("⚠️ {warning}", warning=warning)
    # These rows illustrate the report's last warnings, so they come straight after.
    for each in comparison.out_of_range:
        member, balance = name_or_mention(each.user, each.name), each.new
        if report.method != Method.TOTALS:
            balance -= each.staked
        yield layout(
            "- {member}: `{written:raw}` → {balance:chips}",
            member=member,
            written=each.out_of_range,
            balance=balance,
        )
    if comparison.cut_short:
        yield msg(
            "⚠️ Edits that are cut short, because a wallet cannot give or hold that much: {count}. "
            "Bets on tables are not taken.",
            count=comparison.cut_short,
        )
    if comparison.richest >= _TOO_RICH_BETS * comparison.max_bet:
        yield msg(
            "⚠️ A balance of {richest:chips} dwarfs the largest bet, {max_bet:chips}. "
            "**Scale amounts** can shrink every balance in the file.",
            richest=comparison.richest,
            max_bet=comparison.max_bet,
        )
    if comparison.overwritten:
        yield plural(
            "⚠️ {count} member goes back to the balance in the file, whatever they have won or lost since.",
            "⚠️ {count} members go back to the balance in the file, whatever they have won or lost since.",
            comparison.overwritten,
        )


def _changes(comparison: Comparison) -> Iterator[Message]:
    if not comparison.changed:
        yield msg("**No balance changes.**")
        return
    yield plural(
        "**{count} balance changes**", "**{count} balances change, largest first**", comparison.changed
    )
    yield from map(_change, comparison.largest)
    if others := comparison.changed - len(comparison.largest):
        yield msg("- and {others} more", others=others)


def _about_the_list(*, has_file: bool) -> Message:
    if has_file:
        return msg("Members who are not imported keep their balances. Every change is listed here:")
    return msg(
        "Members who are not imported keep their balances. "
        "With **Attach Files**, the dealer lists every change."
    )


def _change(each: BalanceChange) -> Message:
    member = name_or_mention(each.user, each.name)
    if each.old is None:
        return msg("- {member}: no wallet yet → {new:chips}", member=member, new=each.new)
    return layout(
        "- {member}: {old:chips} → {new:chips} ({change:signed})",
        member=member,
        old=each.old,
        new=each.new,
        change=each.change,
    )


def _controls(import_id: int, report: FileReport) -> Iterator[Component]:
    if report.is_own_export:
        methods = {_ONLY_EDITS: msg("Apply only the edits"), _EVERYBODY: msg("Set everybody to the file")}
        method = _EVERYBODY if report.used.set_everybody else _ONLY_EDITS
        yield select(choose_method.id(import_id), methods, chosen={method})
    elif report.lacks_codes and report.question and report.used.columns and report.used.server:
        methods = {_EVERYBODY: msg("Set everybody to the file")}
        yield select(choose_method.id(import_id), methods, prompt=msg("Import it anyway?"))
    if report.servers:
        chosen = {report.used.server or ""}
        yield select(choose_server.id(import_id), report.servers, chosen=chosen, prompt=msg("Whose rows?"))
    if len(report.columns) > 1 or not report.used.columns:
        yield select(
            choose_columns.id(import_id),
            {str(column): label for column, label in report.columns.items()},
            chosen=set(map(str, report.used.columns)),
            prompt=msg("Columns to add up"),
            most=MOST_PARTS,
        )
    yield row(
        button(
            msg("Confirm import"),
            confirm_import.id(import_id),
            ButtonStyle.danger,
            enabled=not report.question,
        ),
        button(msg("Scale amounts"), type_scale.id(import_id)),
        button(msg("Another server"), type_server.id(import_id)) if report.has_more_servers else None,
        button(msg("Cancel"), cancel_import.id(import_id)),
    )
