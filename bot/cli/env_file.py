"""Reading `.env` as people save it, and putting the token in it. No error here quotes a value or a line."""

import io
import json
import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from dotenv import set_key
from dotenv.parser import parse_stream

from bot.settings import FIELDS, PADDING, PREFIX, TOKEN, BadSetting, Settings, SettingsError, strip_token

_TOKEN_SHAPE = re.compile(r"[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}")
# PowerShell's >> adds UTF-16 to a UTF-8 file, and an editor may show nothing amiss.
_MIXED = "If it looks right, the file mixes encodings: write it afresh as UTF-8."


class _Entry(NamedTuple):
    name: str
    value: str
    place: str


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """Read the file, if there is one, and then the environment, which wins. Raises `SettingsError`."""
    entries = _read_entries(env_file)
    variables = {entry.name: entry.value for entry in entries}
    variables |= {name.upper(): value for name, value in os.environ.items() if value}
    entries += [
        _Entry(name.upper(), value, "in the environment")
        for name, value in os.environ.items()
        if name.upper().startswith(PREFIX) or name.upper() == TOKEN
    ]
    chosen = {entry.name: entry for entry in entries if entry.name in FIELDS and entry.value.strip(PADDING)}
    chosen = {name: _expanded(entry, variables) for name, entry in chosen.items()}
    for entry in (*entries, *chosen.values()):
        _check_name(entry, have_token=TOKEN in chosen)
    others = {name: value for name, value in variables.items() if name not in FIELDS}
    try:
        return Settings(environment=others | {name: _bare_value(entry) for name, entry in chosen.items()})
    except BadSetting as bad:
        raise SettingsError(f"{bad.name} {chosen[bad.name].place} must be {bad.must_be}.") from None


def _expanded(entry: _Entry, variables: Mapping[str, str]) -> _Entry:
    """Replace each `${NAME}`. dotenv would make an unset one empty, and so choose another database."""

    def value_of(reference: re.Match[str]) -> str:
        if not (value := variables.get(reference[1].upper(), "").strip(PADDING)):
            raise SettingsError(f"{entry.name} {entry.place} uses {reference[0]}, which is not set.")
        return value

    return entry._replace(value=re.sub(r"\$\{([A-Za-z_]\w{0,39})\}", value_of, entry.value))


def save_token(token: str, env_file: Path) -> None:
    """Put the token in the file, which only its owner can then read. Raises `SettingsError`."""
    try:
        env_file.touch()
        env_file.chmod(0o600)
        encoding = json.detect_encoding(env_file.read_bytes())
        set_key(env_file.resolve(), TOKEN, strip_token(token), quote_mode="never", encoding=encoding)
    except OSError as error:
        raise SettingsError(f"{env_file} cannot be written: {error.strerror}.") from None
    except UnicodeError:
        raise SettingsError(f"{env_file} cannot be written. Save it as UTF-8, and try again.") from None
    except ValueError:
        raise SettingsError("That is not a bot token. Paste the token alone, as Discord shows it.") from None


def could_be_token(pasted: str) -> bool:
    try:
        return bool(strip_token(pasted))
    except ValueError:
        return False


def has_token(text: str) -> bool:
    return bool(_TOKEN_SHAPE.search(text))


def _bare_value(entry: _Entry) -> str:
    """The value without its quotes, which `docker run --env-file` leaves on. A contact may end in a quote."""
    value = entry.value.strip()
    if FIELDS[entry.name] == "contact" and value[0] not in PADDING:
        return value
    return value.strip(PADDING)


def _read_text(env_file: Path) -> str:
    """Read UTF-8 or UTF-16. A legacy code page is never guessed: its letters become U+FFFD."""
    try:
        data = env_file.read_bytes() if env_file.exists() and not env_file.is_dir() else b""  # or a venv
    except OSError as error:
        raise SettingsError(f"{env_file} cannot be read: {error.strerror}.") from None
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()


def _read_entries(env_file: Path) -> list[_Entry]:
    # Between quotes, dotenv would read the \n and \t of C:\new\table.db as escapes.
    quoted_setting = rf"""(?im)^[ \t]*(?:export[ \t]+)?{PREFIX}\w+[ \t]*=[ \t]*["'].*"""
    text = re.sub(quoted_setting, lambda line: line[0].replace("\\", "\\\\"), _read_text(env_file))

    entries = []
    for binding in parse_stream(io.StringIO(text)):
        source, number = binding.original
        line = source.lstrip()
        number += source.removesuffix(line).count("\n")  # A binding starts at the blank lines above it.
        place = f"on line {number} of {env_file}"
        if binding.error or (binding.key and (binding.value is None or not _is_name(binding.key))):
            known = [name for name in FIELDS if name in line.upper()]
            if known:
                advice = f"Write it as {known[0]}=value. {_MIXED}"
                raise SettingsError(f"{known[0]} {place} cannot be read. {advice}")
            hint = f"A token goes after {TOKEN}=." if _TOKEN_SHAPE.search(line) else _MIXED
            raise SettingsError(f"The text {place} is neither NAME=value nor a # comment. {hint}")
        # By dotenv's rules, "Ask in #support" would end at "in".
        if re.match(rf"""(?i)(export\s+)?{PREFIX}CONTACT\s*=(?!\s*["']).*[ \t]#\w""", line):
            raise SettingsError(f"{PREFIX}CONTACT {place} has a #, which starts a comment. Put it in quotes.")
        if binding.key:
            entries.append(_Entry(binding.key.upper(), binding.value or "", place))
    return entries


def _is_name(key: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]+", key)) and not _TOKEN_SHAPE.search(key)


def _check_name(entry: _Entry, *, have_token: bool) -> None:
    """Refuse a name that was meant for this bot but is not one of its settings, or holds a stray token."""
    name, value, place = entry
    holds_token = bool(_TOKEN_SHAPE.search(value))
    if name in FIELDS:
        # The database's path, for one, is printed at start.
        if holds_token and name != TOKEN:
            raise SettingsError(f"{name} {place} holds what looks like a token. That goes in {TOKEN}.")
        if "\N{REPLACEMENT CHARACTER}" in value:
            raise SettingsError(f"{name} {place} has a letter that cannot be read. Save the file as UTF-8.")
        return

    if name.startswith(PREFIX):
        endings = {ending.upper(): known for known, ending in FIELDS.items()}
        meant = [endings[end] for end in get_close_matches(name.removeprefix(PREFIX), endings, cutoff=0.5)]
    elif not have_token and (holds_token or name in ("TOKEN", "BOT_TOKEN")):
        meant = [TOKEN]
    else:
        meant = get_close_matches(name, FIELDS, cutoff=0.85)
        if not meant or name.startswith(f"{TOKEN}_") or (have_token and meant[0] == TOKEN):
            return  # This is another program's variable, another bot's token, or a spare one.

    shown = name if re.fullmatch(r"[A-Z0-9_-]{1,40}", name) else "The name"
    advice = f"Did you mean {meant[0]}?" if meant else f"The settings are {', '.join(FIELDS)}."
    raise SettingsError(f"{shown} {place} is not a setting. {advice}")
