"""The host's settings, from the environment and a `.env` file.

The token or a password can be pasted anywhere by mistake, so no error here quotes a value or a line.
"""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
from dotenv import set_key
from dotenv.parser import parse_stream

from bot.store.backend import Backend
from bot.store.postgres import address, backend_at
from bot.store.shards import EVERY_SHARD, Shards
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.backups import BackupPlan

_PREFIX = "BLACKJACK_"
_TOKEN = "DISCORD_TOKEN"
_TOKEN_SHAPE = re.compile(r"[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}")
_PADDING = " \t\r\n\xa0\u200b\"'“”‘’`"
MOST_SHARDS = 99_999
_YES, _NO = ("true", "t", "yes", "y", "on", "1"), ("false", "f", "no", "n", "off", "0")
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
# PowerShell's >> adds UTF-16 to a UTF-8 file, and an editor may show nothing amiss.
_MIXED = "If it looks right, the file mixes encodings: write it afresh as UTF-8."
_BOTH_DATABASES = f"{_PREFIX}DATABASE and {_PREFIX}DATABASE_URL are both set. Leave one of them empty."


class SettingsError(Exception):
    """A setting that cannot be used. The text is one line for the host, and never holds the token."""


class _BadValue(SettingsError):
    def __init__(self, name: str, must_be: str) -> None:
        super().__init__(f"{name} must be {must_be}.")
        self.name, self.must_be = name, must_be


@dataclass(frozen=True)
class Secret:
    """Text that `repr` does not show."""

    _value: str = field(repr=False)

    def get_secret_value(self) -> str:
        return self._value


def program_folder() -> Path:
    return Path(__file__).resolve().parent.parent


def installed_database() -> Path:
    return platformdirs.user_data_path("blackjack-dealer", appauthor=False) / "blackjack.db"


def _default_database() -> Path:
    root = program_folder()
    is_download = (root / "pyproject.toml").is_file() and (root / "data").is_dir()
    return root / "data" / "blackjack.db" if is_download else installed_database()


# Each parser takes text or a Python value, and raises `ValueError`.


def _token(given: str) -> Secret | None:
    return Secret(bare) if (bare := _strip_token(given)) else None


def _postgres_url(given: str) -> Secret:
    return Secret(address.Address(given).url)


def _database_path(given: str | Path) -> Path:
    path = Path(os.path.expandvars(given))
    if address.is_url(str(path)):  # A path is printed, and a URL can hold a password.
        raise SettingsError(
            f"{_PREFIX}DATABASE is for a SQLite file. A PostgreSQL URL goes in {_PREFIX}DATABASE_URL."
        )
    try:
        path = path.expanduser()
        os.fsencode(path)
        if path.is_dir():
            raise ValueError("this is a folder")
    except RuntimeError:
        raise ValueError("there is no such home folder") from None
    except UnicodeEncodeError:
        raise SettingsError(
            f"{_PREFIX}DATABASE has a letter that this system's locale cannot spell. Set PYTHONUTF8=1."
        ) from None
    except OSError:
        pass  # Opening the database explains a path that cannot be reached.
    return path


def _whole(lowest: int, highest: int = sys.maxsize) -> Callable[[str | int], int]:
    def parse(given: str | int) -> int:
        if not lowest <= int(given) <= highest:
            raise ValueError("out of range")
        return int(given)

    return parse


def _matching(pattern: str) -> Callable[[str], str]:
    def parse(given: str) -> str:
        if not re.fullmatch(pattern, given) or not given.isprintable():
            raise ValueError("no match")
        return given

    return parse


def _shard_ids(given: str | Iterable[int]) -> tuple[int, ...]:
    ids: set[int] = set()
    for part in given.strip(" ,").split(",") if isinstance(given, str) else map(str, given):
        ends = re.fullmatch(r"\s*([0-9]{1,5})\s*(?:-\s*([0-9]{1,5})\s*)?", part)
        if not ends or not (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise ValueError("neither a number nor a range")
        ids.update(span)
    return tuple(sorted(ids))


def _log_level(given: str) -> str:
    level = given.strip().upper()
    if level not in (*_LOG_LEVELS, "WARN"):
        raise ValueError("no such level")
    return "WARNING" if level == "WARN" else level


def _contact(given: str) -> str:
    if not re.fullmatch(r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{1,200}", given):
        raise ValueError("not one short line")
    if re.search(r"://[^/\s]*:\S*@", given):
        raise ValueError("members would see this URL's password")
    return given


def _yes_or_no(given: str | bool) -> bool:
    word = str(given).lower()
    if word not in (*_YES, *_NO):
        raise ValueError("neither yes nor no")
    return word in _YES


def _setting(parse: Callable[[Any], object], must_be: str, default: object = None) -> Any:
    return field(default=default, metadata={"parse": parse, "must_be": must_be})


@dataclass(init=False)
class Settings:
    """Arguments win over environment variables. Only `load_settings` reads a file."""

    token: Secret | None = _setting(_token, "the bot's token alone, as Discord shows it")
    database: Path = _setting(_database_path, "the path of a file, not a folder")
    database_url: Secret | None = _setting(_postgres_url, address.ADVICE)
    backups: int | None = _setting(_whole(0), "a whole number of daily backups, or 0 for none")
    health_port: int | None = _setting(_whole(1, 65535), "a port from 1 to 65535")
    health_host: str = _setting(
        _matching(r"[\w.-]+|[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*"),
        "an address or host name with no port, like 127.0.0.1",
        "127.0.0.1",
    )
    shards: int | None = _setting(_whole(1, MOST_SHARDS), "a whole number from 1 up, or empty")
    shard_ids: tuple[int, ...] | None = _setting(_shard_ids, "some shards' numbers, from 0, like 0,1 or 0-3")
    log_level: str = _setting(_log_level, f"one of {', '.join(_LOG_LEVELS)}", "INFO")
    privacy_url: str | None = _setting(
        # Discord allows 512 characters on a link button.
        _matching(r"(?!.{513})https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#][^\s<>]*)?"),
        "a link of at most 512 characters with no spaces, like https://example.org/privacy",
    )
    contact: str | None = _setting(_contact, "one line of at most 200 characters, such as an email address")
    erase_removed_servers: bool = _setting(_yes_or_no, "true or false", True)

    def __init__(self, *, environment: Mapping[str, str] | None = None, **given: Any) -> None:
        """Raises `SettingsError`. `environment` stands in for the process's variables."""
        if unknown := given.keys() - _FIELDS.values():
            raise TypeError(f"There is no setting called {min(unknown)}.")
        variables = {
            name.upper(): value
            for name, value in (os.environ if environment is None else environment).items()
            if value
        }
        for name, setting in zip(_FIELDS, fields(self), strict=True):
            if (value := given.get(setting.name, variables.get(name))) is not None:
                try:
                    setattr(self, setting.name, setting.metadata["parse"](value))
                except ValueError:
                    raise _BadValue(name, setting.metadata["must_be"]) from None
        if self.database and self.database_url:
            raise SettingsError(_BOTH_DATABASES)
        self.database_is_chosen = bool(self.database or self.database_url)
        self.host_offers_database = "DATABASE_URL" in variables  # as Railway, Heroku and Render do
        self.database = self.database or _default_database()
        self._check_shards()

    @property
    def backend(self) -> Backend:
        """Raises `UnusableDatabase` if PostgreSQL's driver is not installed."""
        return (
            backend_at(self.database_url.get_secret_value()) if self.database_url else Sqlite(self.database)
        )

    @property
    def backup_plan(self) -> BackupPlan:
        """PostgreSQL usually has its host's backups, so it gets daily ones only on request."""
        if not self.database_url:
            return BackupPlan(self.database, 7 if self.backups is None else self.backups)
        name = address.Address(self.database_url.get_secret_value()).file_name
        return BackupPlan(self.database.parent / "postgres" / name, self.backups or 0)

    @property
    def own_shards(self) -> Shards:
        return (
            Shards(self.shards, self.shard_ids or tuple(range(self.shards))) if self.shards else EVERY_SHARD
        )

    def _check_shards(self) -> None:
        if self.shard_ids and not self.shards:
            raise SettingsError(
                f"{_PREFIX}SHARD_IDS needs {_PREFIX}SHARDS, the number of shards in all processes."
            )
        if self.shard_ids and self.shards and self.shard_ids[-1] >= self.shards:
            raise SettingsError(
                f"{_PREFIX}SHARD_IDS must be from 0 to {self.shards - 1}, with {self.shards} shards."
            )
        if self.own_shards.share < 1 and not self.database_url:
            raise SettingsError(
                f"{_PREFIX}SHARD_IDS leaves shards to other processes, which needs {_PREFIX}DATABASE_URL."
            )


# Each variable's name, and its field.
_FIELDS = {
    _TOKEN if each.name == "token" else _PREFIX + each.name.upper(): each.name for each in fields(Settings)
}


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
        if name.upper().startswith(_PREFIX) or name.upper() == _TOKEN
    ]
    chosen = {entry.name: entry for entry in entries if entry.name in _FIELDS and entry.value.strip(_PADDING)}
    chosen = {name: _expanded(entry, variables) for name, entry in chosen.items()}
    for entry in (*entries, *chosen.values()):
        _check_name(entry, have_token=_TOKEN in chosen)
    others = {name: value for name, value in variables.items() if name not in _FIELDS}
    try:
        return Settings(environment=others | {name: _bare_value(entry) for name, entry in chosen.items()})
    except _BadValue as bad:
        raise SettingsError(f"{bad.name} {chosen[bad.name].place} must be {bad.must_be}.") from None


def _expanded(entry: _Entry, variables: Mapping[str, str]) -> _Entry:
    """Replace each `${NAME}`. dotenv would make an unset one empty, and so choose another database."""

    def value_of(reference: re.Match[str]) -> str:
        if not (value := variables.get(reference[1].upper(), "").strip(_PADDING)):
            raise SettingsError(f"{entry.name} {entry.place} uses {reference[0]}, which is not set.")
        return value

    return entry._replace(value=re.sub(r"\$\{([A-Za-z_]\w{0,39})\}", value_of, entry.value))


def save_token(token: str, env_file: Path) -> None:
    """Put the token in the file, which only its owner can then read. Raises `SettingsError`."""
    try:
        env_file.touch()
        env_file.chmod(0o600)
        encoding = json.detect_encoding(env_file.read_bytes())
        set_key(env_file.resolve(), _TOKEN, _strip_token(token), quote_mode="never", encoding=encoding)
    except OSError as error:
        raise SettingsError(f"{env_file} cannot be written: {error.strerror}.") from None
    except UnicodeError:
        raise SettingsError(f"{env_file} cannot be written. Save it as UTF-8, and try again.") from None
    except ValueError:
        raise SettingsError("That is not a bot token. Paste the token alone, as Discord shows it.") from None


def could_be_token(pasted: str) -> bool:
    try:
        return bool(_strip_token(pasted))
    except ValueError:
        return False


def has_token(text: str) -> bool:
    return bool(_TOKEN_SHAPE.search(text))


def _bare_value(entry: _Entry) -> str:
    """The value without its quotes, which `docker run --env-file` leaves on. A contact may end in a quote."""
    value = entry.value.strip()
    if _FIELDS[entry.name] == "contact" and value[0] not in _PADDING:
        return value
    return value.strip(_PADDING)


def _strip_token(pasted: str) -> str:
    bare = re.sub(r"(?i)^bot(\s+|$)", "", pasted.strip(_PADDING)).strip(_PADDING)
    if not re.fullmatch(r"[!-~]*", bare):
        raise ValueError("a token has no spaces or accents")
    return bare


def _read_text(env_file: Path) -> str:
    """Read UTF-8 or UTF-16. A legacy code page is never guessed: its letters become U+FFFD."""
    try:
        data = env_file.read_bytes() if env_file.exists() and not env_file.is_dir() else b""  # or a venv
    except OSError as error:
        raise SettingsError(f"{env_file} cannot be read: {error.strerror}.") from None
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()


def _read_entries(env_file: Path) -> list[_Entry]:
    # Between quotes, dotenv would read the \n and \t of C:\new\table.db as escapes.
    quoted_setting = rf"""(?im)^[ \t]*(?:export[ \t]+)?{_PREFIX}\w+[ \t]*=[ \t]*["'].*"""
    text = re.sub(quoted_setting, lambda line: line[0].replace("\\", "\\\\"), _read_text(env_file))

    entries = []
    for binding in parse_stream(io.StringIO(text)):
        source, number = binding.original
        line = source.lstrip()
        number += source.removesuffix(line).count("\n")  # A binding starts at the blank lines above it.
        place = f"on line {number} of {env_file}"
        if binding.error or (binding.key and (binding.value is None or not _is_name(binding.key))):
            known = [name for name in _FIELDS if name in line.upper()]
            if known:
                advice = f"Write it as {known[0]}=value. {_MIXED}"
                raise SettingsError(f"{known[0]} {place} cannot be read. {advice}")
            hint = f"A token goes after {_TOKEN}=." if _TOKEN_SHAPE.search(line) else _MIXED
            raise SettingsError(f"The text {place} is neither NAME=value nor a # comment. {hint}")
        # By dotenv's rules, "Ask in #support" would end at "in".
        if re.match(rf"""(?i)(export\s+)?{_PREFIX}CONTACT\s*=(?!\s*["']).*[ \t]#\w""", line):
            raise SettingsError(
                f"{_PREFIX}CONTACT {place} has a #, which starts a comment. Put it in quotes."
            )
        if binding.key:
            entries.append(_Entry(binding.key.upper(), binding.value or "", place))
    return entries


def _is_name(key: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]+", key)) and not _TOKEN_SHAPE.search(key)


def _check_name(entry: _Entry, *, have_token: bool) -> None:
    """Refuse a name that was meant for this bot but is not one of its settings, or holds a stray token."""
    name, value, place = entry
    holds_token = bool(_TOKEN_SHAPE.search(value))
    if name in _FIELDS:
        # The database's path, for one, is printed at start.
        if holds_token and name != _TOKEN:
            raise SettingsError(f"{name} {place} holds what looks like a token. That goes in {_TOKEN}.")
        if "\N{REPLACEMENT CHARACTER}" in value:
            raise SettingsError(f"{name} {place} has a letter that cannot be read. Save the file as UTF-8.")
        return

    if name.startswith(_PREFIX):
        endings = {ending.upper(): known for known, ending in _FIELDS.items()}
        meant = [endings[end] for end in get_close_matches(name.removeprefix(_PREFIX), endings, cutoff=0.5)]
    elif not have_token and (holds_token or name in ("TOKEN", "BOT_TOKEN")):
        meant = [_TOKEN]
    else:
        meant = get_close_matches(name, _FIELDS, cutoff=0.85)
        if not meant or name.startswith(f"{_TOKEN}_") or (have_token and meant[0] == _TOKEN):
            return  # This is another program's variable, another bot's token, or a spare one.

    shown = name if re.fullmatch(r"[A-Z0-9_-]{1,40}", name) else "The name"
    advice = f"Did you mean {meant[0]}?" if meant else f"The settings are {', '.join(_FIELDS)}."
    raise SettingsError(f"{shown} {place} is not a setting. {advice}")
