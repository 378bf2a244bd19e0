"""The host's settings, from the environment and a `.env` file.

The token or a password can be pasted anywhere by mistake, so no error here quotes a value or a line.
"""

import io
import json
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import platformdirs
from dotenv import set_key
from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.store.backend import Backend
from bot.store.postgres import address, backend_at
from bot.store.shards import EVERY_SHARD, Shards
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.backups import BackupPlan

__all__ = ["Settings", "SettingsError", "has_token", "load_settings", "save_token"]

_PREFIX = "BLACKJACK_"
_TOKEN = "DISCORD_TOKEN"
_TOKEN_SHAPE = re.compile(r"[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}")
_PADDING = " \t\r\n\xa0\u200b\"'“”‘’`"
MOST_SHARDS = 99_999
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
# PowerShell's >> adds UTF-16 to a UTF-8 file, and an editor may show nothing amiss.
_MIXED = "If it looks right, the file mixes encodings: write it afresh as UTF-8."
_BOTH_DATABASES = f"{_PREFIX}DATABASE and {_PREFIX}DATABASE_URL are both set. Leave one of them empty."


class SettingsError(Exception):
    """A setting that cannot be used. The text is one line for the host, and never holds the token."""


def _default_database() -> Path:
    root = Path(__file__).resolve().parent.parent
    if (root / "pyproject.toml").is_file() and (root / "data").is_dir():
        return root / "data" / "blackjack.db"
    return platformdirs.user_data_path("blackjack-dealer", appauthor=False) / "blackjack.db"


class Settings(BaseSettings):
    """Arguments win over environment variables. Only `load_settings` reads a file."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_ignore_empty=True, populate_by_name=True, hide_input_in_errors=True
    )

    # Each description finishes the sentence "It must be ..." in an error.
    token: SecretStr | None = Field(
        default=None, validation_alias=_TOKEN, description="the bot's token alone, as Discord shows it"
    )
    database: Path = Field(default_factory=_default_database, description="the path of a file, not a folder")
    database_url: SecretStr | None = Field(default=None, description=address.ADVICE)
    backups: int | None = Field(
        default=None, ge=0, description="a whole number of daily backups, or 0 for none"
    )
    health_port: int | None = Field(default=None, ge=1, le=65535, description="a port from 1 to 65535")
    health_host: str = Field(
        default="127.0.0.1",
        pattern=r"^([\w.-]+|[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*)$",
        description="an address or host name with no port, like 127.0.0.1",
    )
    shards: int | None = Field(
        default=None, ge=1, le=MOST_SHARDS, description="a whole number from 1 up, or empty"
    )
    shard_ids: Annotated[tuple[int, ...] | None, NoDecode] = Field(
        default=None, description="some shards' numbers, from 0, like 0,1 or 0-3"
    )
    log_level: str = Field(default="INFO", description=f"one of {', '.join(_LOG_LEVELS)}")
    privacy_url: str | None = Field(
        default=None,
        max_length=512,  # Discord allows no more on a link button.
        pattern=r"^https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#][^\s<>\p{C}]*)?$",
        description="a link of at most 512 characters with no spaces, like https://example.org/privacy",
    )
    contact: str | None = Field(
        default=None,
        max_length=200,
        pattern=r"^[^\p{Cc}\p{Zl}\p{Zp}]+$",
        description="one line of at most 200 characters, such as an email address",
    )
    erase_removed_servers: bool = Field(default=True, description="true or false")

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

    @model_validator(mode="after")
    def _agreeing(self) -> Self:
        if self.database_url and "database" in self.model_fields_set and self.database != _default_database():
            raise SettingsError(_BOTH_DATABASES)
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
        return self

    @field_validator("database_url")
    @classmethod
    def _postgres_url(cls, url: SecretStr | None) -> SecretStr | None:
        return SecretStr(address.Address(url.get_secret_value()).url) if url else None

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _listed_ids(cls, given: Any) -> tuple[int, ...] | None:
        if given is None:
            return None
        ids: set[int] = set()
        for part in given.strip(" ,").split(",") if isinstance(given, str) else map(str, given):
            ends = re.fullmatch(r"\s*([0-9]{1,5})\s*(?:-\s*([0-9]{1,5})\s*)?", part)
            if not ends or not (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
                raise ValueError("neither a number nor a range")
            ids.update(span)
        return tuple(sorted(ids))

    @field_validator("token")
    @classmethod
    def _bare_token(cls, token: SecretStr | None) -> SecretStr | None:
        bare = _strip_token(token.get_secret_value()) if token else ""
        return SecretStr(bare) if bare else None

    @field_validator("database")
    @classmethod
    def _expanded_path(cls, path: Path) -> Path:
        path = Path(os.path.expandvars(path))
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

    @field_validator("contact")
    @classmethod
    def _no_password(cls, contact: str | None) -> str | None:
        if contact and re.search(r"://[^/\s]*:\S*@", contact):
            raise ValueError("members would see this URL's password")
        return contact

    @field_validator("log_level")
    @classmethod
    def _known_level(cls, level: str) -> str:
        level = level.strip().upper()
        if level == "WARN":
            return "WARNING"
        if level not in _LOG_LEVELS:
            raise ValueError(f"the levels are {', '.join(_LOG_LEVELS)}")
        return level


_FIELDS = {_TOKEN if field == "token" else _PREFIX + field.upper(): field for field in Settings.model_fields}


class _Entry(NamedTuple):
    name: str
    value: str
    place: str


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """Read the file, if there is one, and then the environment, which wins. Raises `SettingsError`."""
    entries = _read_entries(env_file)
    entries += [
        _Entry(name.upper(), value, "in the environment")
        for name, value in os.environ.items()
        if name.upper().startswith(_PREFIX) or name.upper() == _TOKEN
    ]
    chosen = {entry.name: entry for entry in entries if entry.name in _FIELDS and entry.value.strip(_PADDING)}
    for entry in entries:
        _check_name(entry, have_token=_TOKEN in chosen)
    if {f"{_PREFIX}DATABASE", f"{_PREFIX}DATABASE_URL"} <= chosen.keys():
        raise SettingsError(_BOTH_DATABASES)

    # Every field is passed, so that `Settings` does not look at the environment a second time.
    values: dict[str, Any] = {
        field: info.get_default(call_default_factory=True) for field, info in Settings.model_fields.items()
    }
    values |= {_FIELDS[name]: _bare_value(entry) for name, entry in chosen.items()}
    try:
        return Settings(**values)
    except ValidationError as error:
        culprit = error.errors()[0]["loc"][0]
    name = next(name for name, field in _FIELDS.items() if culprit in (name, field))
    place = f" {chosen[name].place}" if name in chosen else ""
    raise SettingsError(f"{name}{place} must be {Settings.model_fields[_FIELDS[name]].description}.")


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
        endings = {field.upper(): known for known, field in _FIELDS.items()}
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
