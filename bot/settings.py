"""The host's settings, from the environment. `bot/cli/env_file.py` adds those in `.env`.

The token or a password can be pasted anywhere by mistake, so no error here quotes a value.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from bot.store.backend import Backend
from bot.store.postgres import address, backend_at
from bot.store.shards import EVERY_SHARD, Shards
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.backups import BackupPlan

PREFIX = "BLACKJACK_"
TOKEN = "DISCORD_TOKEN"
PADDING = " \t\r\n\xa0\u200b\"'“”‘’`"
MOST_SHARDS = 99_999
_YES, _NO = ("true", "t", "yes", "y", "on", "1"), ("false", "f", "no", "n", "off", "0")
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_BOTH_DATABASES = f"{PREFIX}DATABASE and {PREFIX}DATABASE_URL are both set. Leave one of them empty."


class SettingsError(Exception):
    """A setting that cannot be used. The text is one line for the host, and never holds the token."""


class BadSetting(SettingsError):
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


def strip_token(pasted: str) -> str:
    bare = re.sub(r"(?i)^bot(\s+|$)", "", pasted.strip(PADDING)).strip(PADDING)
    if not re.fullmatch(r"[!-~]*", bare):
        raise ValueError("a token has no spaces or accents")
    return bare


# Each parser takes text or a Python value, and raises `ValueError`.


def _token(given: str) -> Secret | None:
    return Secret(bare) if (bare := strip_token(given)) else None


def _postgres_url(given: str) -> Secret:
    return Secret(address.Address(given).url)


def _database_path(given: str | Path) -> Path:
    path = Path(os.path.expandvars(given))
    if address.is_url(str(path)):  # A path is printed, and a URL can hold a password.
        raise SettingsError(
            f"{PREFIX}DATABASE is for a SQLite file. A PostgreSQL URL goes in {PREFIX}DATABASE_URL."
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
            f"{PREFIX}DATABASE has a letter that this system's locale cannot spell. Set PYTHONUTF8=1."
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
    """Arguments win over environment variables. It reads no file."""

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
        if unknown := given.keys() - FIELDS.values():
            raise TypeError(f"There is no setting called {min(unknown)}.")
        variables = {
            name.upper(): value
            for name, value in (os.environ if environment is None else environment).items()
            if value
        }
        for name, setting in zip(FIELDS, fields(self), strict=True):
            if (value := given.get(setting.name, variables.get(name))) is not None:
                try:
                    setattr(self, setting.name, setting.metadata["parse"](value))
                except ValueError:
                    raise BadSetting(name, setting.metadata["must_be"]) from None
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
                f"{PREFIX}SHARD_IDS needs {PREFIX}SHARDS, the number of shards in all processes."
            )
        if self.shard_ids and self.shards and self.shard_ids[-1] >= self.shards:
            raise SettingsError(
                f"{PREFIX}SHARD_IDS must be from 0 to {self.shards - 1}, with {self.shards} shards."
            )
        if self.own_shards.share < 1 and not self.database_url:
            raise SettingsError(
                f"{PREFIX}SHARD_IDS leaves shards to other processes, which needs {PREFIX}DATABASE_URL."
            )


# Each variable's name, and its field.
FIELDS = {
    TOKEN if each.name == "token" else PREFIX + each.name.upper(): each.name for each in fields(Settings)
}
