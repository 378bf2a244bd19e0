"""A visit is a list of steps on a fresh copy of the saved database, kept with the first release's answers.

The first release runs this file too, so it may use only the bot's public names.
"""

import shutil
from contextlib import asynccontextmanager

from tests.upgrade.world import answer_to, open_world, text_of


@asynccontextmanager
async def come_back(saved, original, database, seconds_later):
    if original:
        shutil.copyfile(original, database)
    seconds = saved["stopped_after"] + seconds_later
    async with open_world(database, seconds, saved["messages"].values(), saved["emojis"]) as world:
        yield world


async def take(world, saved, step):
    """Take one step, and return what it showed."""
    who, messages = step.get("who"), saved["messages"]
    match step:
        case {"wait": seconds}:
            await world.env.advance_time(seconds)
            return {"text": ""}
        case {"look": where}:
            return {"text": text_of(world.table(where).components)}
        case {"slash": command, "where": where, "options": options}:
            result = await world.slash(who, where, command, **options)
            if command == "stats" and "Details" in str(answer_to(result).components):
                details = await world.member(who, where).click(answer_to(result), label="Details")
                shown = await shown_by(result)
                return shown | {"text": f"{shown['text']}\n{text_of(answer_to(details).components)}"}
        case {"press": control, "on": name}:
            result = await world.press(who, messages[name], control, step.get("value"))
        case {"submit": form, "on": name, "typed": typed}:
            result = await world.submit(who, messages[name], saved["forms"][form], typed)
        case {"play": label, "where": where}:
            result = await world.play(who, where, label)
    return await shown_by(result)


async def shown_by(result):
    if result.modal:
        return {"text": "", "form": True}
    answer = answer_to(result)
    shown = {"text": answer.content.replace("**", "") + text_of(answer.components)}
    shown["private"] = answer.ephemeral
    for file in answer.attachments:
        if not file.filename.endswith((".png", ".jpg")):
            shown["file"] = (await file.read()).decode()
    return shown
