import os
import traceback
from dataclasses import fields
from pathlib import Path

import pytest

import bot.settings
from bot.cli.env_file import load_settings, save_token
from bot.settings import Settings, SettingsError

ROOT = Path(__file__).resolve().parent.parent
# Built from parts so that secret scanners leave this file alone.
TOKEN = ".".join(["MTAx" * 6, "GabcDe", "secret" * 6])


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("BLACKJACK_", "DISCORD_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


def load(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))
    return load_settings()


def test_the_example_file_lists_every_setting_at_its_default():
    example = ROOT / ".env.example"
    assert load_settings(example) == load_settings() == Settings()
    assert example.read_text().count("=") == len(fields(Settings))
    assert Settings().database == ROOT / "data" / "blackjack.db"


def test_an_installed_bot_keeps_its_database_in_the_user_data_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(bot.settings, "__file__", str(tmp_path / "site-packages/bot/settings.py"))
    assert Settings().database.parts[-2:] == ("blackjack-dealer", "blackjack.db")


def test_settings_take_arguments_then_the_environment_and_no_file(monkeypatch):
    Path(".env").write_text("BLACKJACK_SHARDS=3")
    monkeypatch.setenv("DISCORD_TOKEN", "from-environment")
    monkeypatch.setenv("BLACKJACK_BACKUPS", "2")

    settings = Settings(token=f' "Bot {TOKEN}" ', database="~/b.db")

    assert settings.token.get_secret_value() == TOKEN
    assert TOKEN not in repr(settings)
    assert (settings.backups, settings.shards, settings.database) == (2, None, Path.home() / "b.db")
    assert Settings().token.get_secret_value() == "from-environment"
    assert Settings(token=" ").token is None


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_the_file_is_read_as_people_save_it(encoding, quote):
    path = r"\\nas\new\table é.db"
    settings = load(
        f" export DISCORD_TOKEN = {quote}Bot {TOKEN}{quote} \r\n\r\n"
        f"BLACKJACK_DATABASE={quote}{path}{quote}  # moved\r\nblackjack_log_level=debug\r\n"
        'BLACKJACK_BACKUPS=\r\nGITHUB_TOKEN="a\\"b"\r\nDISCORD_CLIENT_ID=1\r\nDATABASE_URL=x',
        encoding,
    )
    assert settings == Settings(token=TOKEN, database=path, log_level="DEBUG")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_short_file_keeps_its_accents(encoding):
    for name in ("José", "Müller", "Åsa Öberg", "Søren", "Peña", "Zoë", "Straße", "Jürgen’s PC", "£5 – ok"):
        assert load(f"BLACKJACK_CONTACT={name}", encoding).contact == name
        assert load(f"BLACKJACK_DATABASE=/home/{name}/b.db\n", encoding).database.parent.name == name
        assert load(f"# The bot of {name}\r\nDISCORD_TOKEN={TOKEN}\r\n", encoding) == Settings(token=TOKEN)
    assert load("", encoding) == Settings()


@pytest.mark.parametrize(("name", "encoding"), [("José", "cp1252"), ("Иван", "cp1251"), ("山田", "cp932")])
def test_a_legacy_code_page_is_never_guessed(name, encoding):
    assert load(f"# {name}\nOWNER={name}\nDISCORD_TOKEN={TOKEN}", encoding) == Settings(token=TOKEN)
    with pytest.raises(SettingsError, match=r"BLACKJACK_DATABASE on line 1 .* Save the file as UTF-8"):
        load(f"BLACKJACK_DATABASE=/home/{name}/b.db", encoding)


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ana:secret@host/casino",
        "jdbc:postgresql://host/casino?password=secret",
        "ana:secret@host/casino",
        "host=db password = secret",
        "$DATABASE_URL",
    ],
)
def test_a_url_is_never_a_path(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", "postgres://ana:secret@host/casino")
    with pytest.raises(SettingsError, match="goes in BLACKJACK_DATABASE_URL") as refused:
        load(f"BLACKJACK_DATABASE={url}")
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize("path", ["C:/Users/ana@work/b.db", r"C:\ana@work\b.db", "/srv/ana@work/12:30.db"])
def test_a_path_is_not_taken_for_a_url(path):
    assert load(f"BLACKJACK_DATABASE={path}").database == Path(path)


def test_each_postgres_database_has_backups_of_its_own_and_only_on_request():
    urls = ["ana:old@host/casino", "ana:new@host/casino", "ana:old@host/other", "ben:old@host/casino"]
    plans = [Settings(database_url=f"postgres://{url}").backup_plan for url in urls]

    assert plans[0] == plans[1] and len(set(plans)) == 3
    assert (plans[0].days, Settings().backup_plan.days) == (0, 7)


@pytest.mark.parametrize("name", ["5€", "™x", "ÀÉÎ", "Иван", "日本", "ليلى", "🃏"])
def test_no_value_makes_utf8_pass_for_another_encoding(name):
    for start in ("", f"DISCORD_TOKEN={TOKEN}\n", "# The settings of our bot.\n"):
        assert load(f"{start}BLACKJACK_CONTACT={name}").contact == name
        assert load(f"{start}BLACKJACK_DATABASE=/home/{name}/b.db\n").database.parent.name == name


@pytest.mark.parametrize(
    ("first", "added"), [("utf-8", "utf-16-le"), ("utf-8", "utf-16"), ("utf-16", "utf-8")]
)
@pytest.mark.parametrize("start", ["BLACKJACK_BACKUPS=3\r\n", "BLACKJACK_BACKUPS=30\r\n", "# Settings"])
@pytest.mark.parametrize("spare", ["", "x"], ids=["even", "odd"])
def test_a_line_added_in_another_encoding_is_named_as_the_cause(first, added, start, spare):
    start = f"BLACKJACK_SHARDS=1\r\n{start}" if first == "utf-8" else f"{start}\r\n"
    Path(".env").write_bytes(start.encode(first) + f"DISCORD_TOKEN={TOKEN}{spare}\r\n".encode(added))

    with pytest.raises(SettingsError, match="mixes encodings") as caught:
        load_settings()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "other", ["DISCORD_BOT_TOKEN", "DISCORD_TOKEN2", "MY_DISCORD_TOKEN", "DISCORDTOKEN", "BOT_TOKEN", "TOKEN"]
)
def test_another_bots_token_is_passed_over_only_beside_our_own(other):
    theirs = f"{other}={TOKEN.replace('secret', 'theirs')}\n"

    assert load(f"{theirs}DISCORD_TOKEN={TOKEN}") == Settings(token=TOKEN)
    with pytest.raises(SettingsError, match="Did you mean DISCORD_TOKEN"):
        load(theirs)


def test_the_policy_the_contact_and_erasing_are_set():
    settings = load(
        "BLACKJACK_PRIVACY_URL=https://example.org/bot?page=privacy#en\n"
        "BLACKJACK_CONTACT=Ana <ana@example.org>\nBLACKJACK_ERASE_REMOVED_SERVERS=False"
    )

    assert settings.privacy_url == "https://example.org/bot?page=privacy#en"
    assert settings.contact == "Ana <ana@example.org>"
    assert (settings.erase_removed_servers, Settings().erase_removed_servers) == (False, True)


def test_no_part_of_the_contact_is_dropped_in_silence():
    assert load('BLACKJACK_CONTACT="Ask in #support" #moved').contact == "Ask in #support"
    assert load("BLACKJACK_CONTACT=ana#1234  # the host").contact == "ana#1234"
    assert load("BLACKJACK_CONTACT=Write to `ana`").contact == "Write to `ana`"
    for contact in ("Ask in #support", " #support"):
        with pytest.raises(SettingsError, match="Put it in quotes"):
            load(f"BLACKJACK_CONTACT={contact}")


def test_the_environment_wins_unless_it_is_empty(monkeypatch):
    monkeypatch.setenv("BLACKJACK_BACKUPS", "0")
    monkeypatch.setenv("BLACKJACK_SHARDS", "")
    monkeypatch.setenv("BLACKJACK_HEALTH_PORT", " ")
    monkeypatch.setenv("DISCORD_TOKEN", "")
    settings = load(f"BLACKJACK_BACKUPS=3\nBLACKJACK_SHARDS=2\nDISCORD_TOKEN={TOKEN}")
    assert (settings.backups, settings.shards, settings.token.get_secret_value()) == (0, 2, TOKEN)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("BLACKJACK_BACKUPS=-1", "BLACKJACK_BACKUPS on line 3 of .env must be a whole number"),
        ("BLACKJACK_HEALTH_PORT=70000", "BLACKJACK_HEALTH_PORT .* 65535"),
        ("BLACKJACK_HEALTH_HOST=localhost:80", "BLACKJACK_HEALTH_HOST .* no port"),
        ("BLACKJACK_LOG_LEVEL=loud", "BLACKJACK_LOG_LEVEL .* DEBUG"),
        ("BLACKJACK_PRIVACY_URL=example.org/privacy", "BLACKJACK_PRIVACY_URL .* like https://"),
        ("BLACKJACK_PRIVACY_URL=https://example.org/my policy", "BLACKJACK_PRIVACY_URL .* no spaces"),
        (f"BLACKJACK_PRIVACY_URL=https://example.org/{'x' * 500}", "BLACKJACK_PRIVACY_URL .* 512"),
        (f"BLACKJACK_CONTACT={'Ana ' * 51}", "BLACKJACK_CONTACT .* 200"),
        ('BLACKJACK_CONTACT="Ana\nBen"', "BLACKJACK_CONTACT .* one line"),
        (f"BLACKJACK_CONTACT={TOKEN}", "BLACKJACK_CONTACT .* looks like a token"),
        ("BLACKJACK_CONTACT=postgres://ana:secret@host/casino", "BLACKJACK_CONTACT .* email address"),
        ("BLACKJACK_DATABASE_URL=postgres://host/casino&password=secret", "must be a URL like"),
        ("BLACKJACK_ERASE_REMOVED_SERVERS=30", "BLACKJACK_ERASE_REMOVED_SERVERS .* true or false"),
        ("BLACKJACK_DATABASE=.", "BLACKJACK_DATABASE .* not a folder"),
        ("BLACKJACK_DATABSE=x", "BLACKJACK_DATABSE .* Did you mean BLACKJACK_DATABASE"),
        ("BLAKJACK_SHARDS=2", "Did you mean BLACKJACK_SHARDS"),
        ("BLACKJACK_XYZ=2", "BLACKJACK_XYZ .* The settings are"),
        ("DISCORD_TOKN=x", "Did you mean DISCORD_TOKEN"),
        (f"BLACKJACK_TOKEN={TOKEN}", "Did you mean DISCORD_TOKEN"),
        (f"MY_KEY={TOKEN}", "MY_KEY .* Did you mean DISCORD_TOKEN"),
        (f"BLACKJACK_DATABASE={TOKEN}", "BLACKJACK_DATABASE .* looks like a token"),
        (f"DISCORD_TOKEN={TOKEN} my bot", "DISCORD_TOKEN .* token alone"),
        (f'DISCORD_TOKEN="{TOKEN}', "DISCORD_TOKEN on line 3 of .env cannot be read"),
        (f"DISCORD_TOKEN: {TOKEN}", "DISCORD_TOKEN .* cannot be read"),
        (f"$env:DISCORD_TOKEN={TOKEN}", "DISCORD_TOKEN .* cannot be read"),
        (TOKEN, "line 3 .* goes after DISCORD_TOKEN="),
        (f"{TOKEN}=", "line 3 .* goes after DISCORD_TOKEN="),
        ("A\0=\0b\0", "mixes encodings"),
    ],
)
def test_a_mistake_is_named_in_one_line_without_the_token(line, message):
    with pytest.raises(SettingsError, match=message) as caught:
        load(f"# Settings\n\n{line}\n")
    assert "\n" not in str(caught.value)
    assert "secret" not in "".join(traceback.format_exception(caught.value)).lower()


def test_a_misspelt_variable_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("BLACKJACK_BACKUP", "3")
    with pytest.raises(SettingsError, match=r"in the environment .* Did you mean BLACKJACK_BACKUPS"):
        load_settings()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, "DISCORD_TOKEN={}\n"),
        ("A=é", "A=é\nDISCORD_TOKEN={}\n"),
        (
            "# DISCORD_TOKEN=\r\nexport DISCORD_TOKEN = 'old'\r\nA=1",
            "# DISCORD_TOKEN=\nDISCORD_TOKEN={}\nA=1",
        ),
    ],
)
def test_saving_a_token_keeps_the_other_lines_and_locks_the_file(before, after):
    file = Path(".env")
    if before:
        file.write_bytes(before.encode("utf-16"))

    save_token(f"Bot {TOKEN}\n", file)

    assert file.read_text(encoding="utf-16" if before else "utf-8") == after.format(TOKEN)
    assert list(Path().iterdir()) == [file]
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


def test_a_token_that_cannot_be_saved_is_explained():
    with pytest.raises(SettingsError, match="not a bot token"):
        save_token("one\nBLACKJACK_BACKUPS=0", Path(".env"))
    with pytest.raises(SettingsError, match="cannot be written"):
        save_token(TOKEN, Path("missing/.env"))


def test_a_folder_named_like_the_env_file_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BLACKJACK_BACKUPS", "3")
    (tmp_path / ".env").mkdir()
    assert load_settings().backups == 3


@pytest.mark.parametrize(
    ("typed", "ids"), [("0,1", (0, 1)), ("0-3", (0, 1, 2, 3)), (" 5, 1 - 2,1,", (1, 2, 5))]
)
def test_shard_ids_are_a_list_or_ranges(typed, ids):
    others = "BLACKJACK_DATABASE_URL=postgres://host/casino\nBLACKJACK_SHARDS=6\n"
    assert load(f"{others}BLACKJACK_SHARD_IDS={typed}\n").shard_ids == ids


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("SHARDS=4 SHARD_IDS=3-1", "like 0,1 or 0-3"),
        ("SHARDS=4 SHARD_IDS=0-99999999999", "like 0,1 or 0-3"),
        ("SHARDS=4 SHARD_IDS=1-4", "from 0 to 3"),
        ("SHARD_IDS=0", "needs BLACKJACK_SHARDS"),
        ("SHARDS=4 SHARD_IDS=0", "needs BLACKJACK_DATABASE_URL"),
        ("DATABASE=a.db DATABASE_URL=postgres://host/casino", "both set"),
        ("DATABASE_URL=postgres://ana:secret", "postgresql://user:password@host"),
    ],
)
def test_shards_and_databases_that_do_not_fit_together(lines, cause):
    with pytest.raises(SettingsError, match=cause) as refused:
        load("".join(f"BLACKJACK_{line}\n" for line in lines.split()))
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize(
    "url",
    [
        "postgres://u:p%40ss@db.example.org:5432/casino?sslmode=require&channel_binding=require",
        "postgresql+asyncpg://u.project:a$b!c@[::1]/casino",
        "postgresql://u@one:5432,two:5432/casino?target_session_attrs=read-write",
        "postgresql:///casino?host=/var/run/postgresql",
    ],
)
def test_urls_as_hosts_hand_them_out(url):
    settings = load(f'BLACKJACK_DATABASE_URL="{url}"\n')
    assert settings.database_url.get_secret_value().partition("://")[2] == url.partition("://")[2]
    assert str(settings.backend).endswith("/casino") and "@" not in f"{settings.backend} {settings!r}"
