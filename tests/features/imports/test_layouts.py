"""Other bots' files import whole, and the admin is told how they were read."""

import json
import sqlite3
import zipfile
from contextlib import closing
from fractions import Fraction

import pytest

from bot.chips import CEILING, CHIP
from bot.features.imports.choices import EVERY_SERVER, NO_SERVER, parse_scale
from bot.features.imports.columns import SAMPLE_ROWS
from bot.features.imports.read import Row
from bot.text.refusal import Refusal
from tests.features.imports.files import (
    ANA,
    BEN,
    CAL,
    ELSEWHERE,
    HERE,
    SAMPLES,
    THERE,
    chips_in,
    labels,
    read,
    told,
)


@pytest.mark.parametrize(
    ("name", "total", "note"),
    [
        ("balance-and-bank.csv", 13_350, "`balance` and `bank`.\nLeft out: `total_earned` and `last_daily`."),
        ("cash-bank.csv", 13_310, "the sum of `cash` and `bank`."),
        ("cash-bank-total.csv", 13_310, "from `total`.\nLeft out: `rank`, `cash` and `bank`."),
        ("leaderboard.json", 9_150, "from `total`"),
        ("wallet-bank.json", 13_350, "the sum of `wallet` and `bank`"),
        ("red-settings.json", 9_150, "This server's rows are used."),
        ("currency-amount.csv", 9_150, "from `UserId`, and balances from `CurrencyAmount`"),
        ("no-header.csv", 300, "from column 1, and balances from column 2"),
        ("two-servers.csv", 150, "This server's rows are used.\n1 other row is left out."),
        ("key-value.csv", 9_450, "the sum of `money` and `bank`"),
        ("key-value.csv", 9_450, "left out: `daily`"),
        ("joined-keys.json", 9_450, "left out: `rewards`"),
        ("banco.json", 9_450, "the sum of `coins` and `banco`"),
        ("debtor.csv", 9_150 + CEILING // CHIP, "1 balance is negative"),
    ],
)
def test_each_sample_gives_its_total(name, total, note):
    reading = read((SAMPLES / name).read_bytes())
    assert sum(chips_in(reading).values()) == total
    assert note in told(reading)


@pytest.mark.parametrize(
    "text",
    [
        "id,Wallet Balance,Bank Balance,bank_limit\nANA,150,9000,50000",
        "id,coins,savings,vault\nANA,150,8000,1000",
        "id,balance,bank,total\nANA,150,9000,9150",
        "id,balance,bank,points\nANA,150,9000,7",
        "id,coins,bank,balance\nANA,150,9000,9150",
        "id,wallet,bank,stocks,Net Worth\nANA,150,8000,1000,9150",
        "id,cash,bank\nANA,9200,-50",
        "id,cash,bank\nANA,9150,NULL",
        'id,cash,bank\nANA,150,"9,000"',
        "id;cash;bank\nANA;149,5;9.000,50",
        "id,coins,currency\nANA,9150,USD",
        "id,balance,bank\nANA,9150,First National",
        "id,balance,total\nANA,9150,20000",
        "id,bank\nANA,9150",
        "id,wallet,stash\nANA,150,9000",
        "id,carteira,banco\nANA,150,9000",
        "id,coins,xp,last_work,gems\nANA,9150,20000,1767000000,7",
        "Konto,Name,Coins\nANA,Ana,9150",
        "ANA,Ana,9150",
        "Ana,ANA,9150",
        "1,ANA,9150",
        "HERE,ANA,9150",
        "ANA;HERE;Ana;9150",
        "ANA\t9150\t2024-05-01",
    ],
)
def test_the_balance_is_the_total_or_the_sum_of_its_parts(text):
    assert chips_in(read(text)) == {ANA: 9150}


@pytest.mark.parametrize(
    ("text", "menu"),
    [
        ("id,xp,shekels\nANA,7,9150", ["xp (7)", "shekels (9150)"]),
        ("id,points,gold\nANA,7,9150", ["points (7)", "gold (9150)"]),
        ("id,total_coins,coins\nANA,7,9150", ["total_coins (7)", "coins (9150)"]),
        ('{"ANA": {"bank": {"level": 7, "stored": 9150}}}', ["bank.level (7)", "bank.stored (9150)"]),
        ("id,balance,balance\nANA,7,9150", ["balance (7)", "balance (9150)"]),
        ("Benutzer;Stufe;Guthaben\nANA;7;9150", ["Stufe (7)", "Guthaben (9150)"]),
        ("id,coins,skarbiec\nANA,7,9150", ["coins (7)", "skarbiec (9150)"]),
        ('{"ANA": {"eco": {"coins": 7, "skarbiec": 9150}}}', ["eco.coins (7)", "eco.skarbiec (9150)"]),
        ("ID,json\ncoins_ANA,7\nskarbiec_ANA,9150", ["coins (7)", "skarbiec (9150)"]),
        ("ANA,7,9150", ["Column 2 (7)", "Column 3 (9150)"]),
        ('{"ANA": {"xp": 7, "shekels": 9150}}', ["xp (7)", "shekels (9150)"]),
    ],
)
def test_the_admin_chooses_where_the_names_do_not_tell(text, menu):
    undecided = read(text)
    assert undecided.rows == []
    assert "Choose the column" in told(undecided)
    assert labels(undecided.report.columns) == menu

    assert chips_in(read(text, columns=(2,))) == {ANA: 9150}
    assert chips_in(read(text, columns=(1, 2))) == {ANA: 9157}


def test_a_choice_of_columns_overrules_the_names():
    reading = read("id,cash,bank,total,note\nANA,150,9000,9150,hello", columns=(1,))
    assert chips_in(reading) == {ANA: 150}
    assert "Left out: `bank`, `total` and `note`." in told(reading)
    with pytest.raises(Refusal, match="columns that hold amounts"):
        read("id,cash,note\nANA,150,hello", columns=(2,))


def test_a_total_that_is_not_its_parts_is_pointed_out():
    reading = read("id,cash,bank,total\nANA,500,9000,9150\nBEN,1,2,3")
    assert "In 1 row, `total` is not the sum of `cash` and `bank`." in told(reading)


def test_a_headerless_file_keeps_its_names_wherever_they_stand():
    assert read("ANA,300\nBEN,0,2Pac\nCAL,5,1234\n1,2,Dee\n2,3,Eve").rows[1] == Row(BEN, 0, "2Pac")
    assert read("ANA,Ana,300").rows == [Row(ANA, 30_000, "Ana")]


@pytest.mark.parametrize(
    "text",
    [
        "Server ID,user,coins\nTHERE,ANA,oops\nHERE,ANA,5\nTHERE,BEN,7\nELSEWHERE,BEN,8",
        "id,community,coins\nANA,THERE,6\nANA,'HERE,5",
        "THERE,ANA,6\nHERE,ANA,5",
        '{"THERE": {"ANA": 6}, "HERE": {"ANA": 5}}',
        '{"ANA": {"THERE": {"cash": 6}, "HERE": {"cash": 5}}}',
        '[{"guildID": "THERE", "userID": "ANA", "cash": 6}, {"guildID": "HERE", "userID": "ANA", "cash": 5}]',
        '[{"id": "THERE", "members": [{"id": "ANA", "cash": 6}]}, '
        '{"id": HERE, "members": {"ANA": {"cash": 5}}}]',
    ],
)
def test_only_this_servers_rows_are_taken(text):
    assert chips_in(read(text)) == {ANA: 5}


def test_this_servers_rows_are_found_however_far_down_they_begin():
    others = "".join(f"{BEN + row},THERE,6\n" for row in range(SAMPLE_ROWS + 1))
    assert chips_in(read(f"id,community,coins\n{others}ANA,HERE,5")) == {ANA: 5}


def test_the_admin_chooses_a_server_if_this_one_has_no_rows():
    text = "user_id,guild_id,money\nANA,THERE,1\nBEN,ELSEWHERE,2\nANA,ELSEWHERE,3\nCAL,,4"
    undecided = read(text)
    assert undecided.rows == []
    assert labels(undecided.report.servers) == [f"{ELSEWHERE}: 2 rows", f"{THERE}: 1 row", "No server: 1 row"]

    chosen = read(text, server=str(ELSEWHERE))
    assert chips_in(chosen) == {BEN: 2, ANA: 3}
    assert f"server `{ELSEWHERE}` are used" in told(chosen)
    assert "2 other rows are left out" in told(chosen)
    assert chips_in(read(text, server=NO_SERVER)) == {CAL: 4}
    with pytest.raises(Refusal, match="no rows for the server `77`"):
        read(text, server="77")


def test_the_file_of_one_other_server_is_taken_with_a_word():
    reading = read((SAMPLES / "red-settings.json").read_bytes(), here=THERE)
    assert chips_in(reading) == {ANA: 9150}
    assert f"server `{HERE}` are used, which is not this server's id" in told(reading)


def test_guilds_that_are_a_games_clans_can_all_be_taken():
    text = "id,guild,gold\nANA,Knights,1\nBEN,Mages,2"
    assert labels(read(text).report.servers) == ["Knights: 1 row", "Mages: 1 row", "Every row"]
    assert chips_in(read(text, server=EVERY_SERVER)) == {ANA: 1, BEN: 2}


@pytest.mark.parametrize(
    "text",
    [
        '[{"rank": "1", "user_id": "ANA", "cash": 150, "bank": 9000, "total": 9150}]',
        '{"ANA": 9150}',
        '{"ANA": "9,150"}',
        '{"ANA": 9.15e3}',
        '{"version": 2, "users": {"ANA": {"coins": 9150, "inventory": [{"id": 4, "amount": 2}]}}}',
        '{"HERE": {"ANA": {"name": "Ana", "balance": 9150, "created_at": "2017-01-01"}}}',
        '{"HERE": {"bank": 5, "users": {"ANA": {"balance": 9150, "debts": {"BEN": 3}}}}}',
        '{"384734293238749": {"GLOBAL": {"is_global": true}, "USER": {"ANA": {"balance": 9150}}}}',
        '{"384734293238749": {"GUILD": {"HERE": {"currency": "gold", "default_balance": 100}}, '
        '"MEMBER": {"HERE": {"ANA": {"balance": 9150}}}}}',
        '{"wallet": {"ANA": 150}, "bank": {"ANA": 9000}, "xp": {"ANA": 3, "BEN": 4}}',
        '{"data": [{"user": {"id": "ANA", "username": "Ana"}, "balance": {"cash": 150, "bank": 9000}}]}',
        '{"ANA": {"economy": {"wallet": 150, "bank": 9000}, "inventory": {"gold": 3}}}',
        '{"_id": {"$oid": "65f0"}, "userId": {"$numberLong": "ANA"}, "coins": {"$numberInt": "9150"}}\n',
        '{"users": [{"id": ANA, "cash": 9150}], "log": [{"id": ANA, "amount": 1}, {"id": BEN, "amount": 2}]}',
        '[["ANA", {"wallet": 150, "bank": 9000}]]',
        '[["ANA", 9150]]',
        '{"id": "HERE", "balances": {"ANA": 9150}}',
        '{"HERE": {"currency": "$", "ANA": {"cash": 9150}}}',
        '{"ANA": 9150.000000000002}',
        '{"ANA": 0.000000915e10}',
        '{"ANA": {"cash": 9150, "members": ["BEN"], "accounts": {}}}',
    ],
)
def test_json_shapes(text):
    assert chips_in(read(text)) == {ANA: 9150}


@pytest.mark.parametrize(
    "text",
    [
        "ID,json\nmoney_HERE_ANA,150\nbank_ANA_HERE,9000\nmoney_THERE_ANA,1\nmoney_HERE_BEN,300\nbank_HERE,5",
        "key;value\nTHERE-ANA.cash;150\nTHERE-ANA.bank;9.000\nTHERE-BEN.cash;300\nprefix_THERE;!",
        'ID,json\nANA,"{""cash"":150,""bank"":9000}"\nBEN,"{""cash"":300}"',
        'ID,json\nuser_ANA,"""{\\""cash\\"":9150}"""\nuser_BEN,"{""cash"":300}"',
        'ID,json\neconomy,"{""ANA"":9150,""BEN"":300}"\nprefix,"""!"""',
        'rowid,ID,json\n1,money_ANA,"""9150"""\n2,money_BEN,300\n3,daily_CAL,5',
        '[{"ID": "money_ANA", "data": 9150}, {"ID": "money_BEN", "data": 300}]',
        '[{"id": "ANA", "value": {"cash": 9150}}, {"id": "BEN", "value": {"cash": 300}}]',
        "id,cash,bank\nHERE-ANA,150,9000\nTHERE-ANA,1,1\nHERE-BEN,300,0",
        '[{"id": "ANA_THERE", "cash": 9150}, {"id": "BEN_THERE", "cash": 300}]',
        '[["HERE:ANA", 9150], ["HERE:BEN", 300]]',
        '{"HERE": {"money_ANA": 150, "bank_ANA": 9000, "money_BEN": 300}}',
        '{"cash": {"ANA_THERE": 9150, "BEN_THERE": 300}, "married_ANA_BEN": 1}',
        '{"ANA": {"cash": 9150, "warned_THERE": 1}, "BEN": {"cash": 300}}',
    ],
)
def test_keys_with_ids_inside(text):
    assert chips_in(read(text)) == {ANA: 9150, BEN: 300}


def test_a_member_who_is_only_in_another_list_is_left_out_with_a_word():
    reading = read("ID,json\nmoney_ANA,9\nwarns_BEN,2", columns=(1,))
    assert chips_in(reading) == {ANA: 9}
    assert "have no balance: 1" in told(reading)


def test_a_key_that_names_no_member_is_pointed_out():
    assert "left out: `money_undefined`" in told(read("ID,json\nmoney_ANA,1\nmoney_undefined,2"))


def test_an_id_in_quotes_in_json_was_not_rounded_by_a_spreadsheet():
    assert not read('{"ANA": 1, "512345678901234000": 2}').report.warnings
    assert chips_in(read('[{"id": "512345678901234000", "cash": 2}]')) == {512345678901234000: 2}
    assert "Perhaps rounded" in told(read('[{"id": ANA, "cash": 1}, {"id": 512345678901234000, "cash": 2}]'))


def test_json_with_one_member_on_each_line():
    assert chips_in(read('{"id": ANA, "cash": 1}\n{"id": BEN, "cash": 1.125}\n')) == {ANA: 1, BEN: 1.13}


def test_json_members_may_be_filed_under_their_names():
    members = {f"player{row}": {"id": ANA + row, "cash": 1} for row in range(2000)}
    assert sum(chips_in(read(json.dumps(members))).values()) == 2000


def test_a_list_that_lacks_pages_is_pointed_out():
    first, second = (
        f'{{"users": [{{"user_id": "{user}", "total": 5}}], "total_pages": 2}}' for user in (ANA, BEN)
    )
    assert "holds 1 of the list's 2 pages" in told(read(first))
    whole = read(first + second)
    assert chips_in(whole) == {ANA: 5, BEN: 5}
    assert not whole.report.warnings


def test_what_json_holds_beside_the_balances_is_named():
    reading = read('{"users": {"ANA": {"cash": 1, "items": {"hat": 1}}}, "levels": {"BEN": 4}}')
    assert "Left out: `items`.\nParts of the file that were left out: `levels`." in told(reading)
    assert "left out: `Cal`." in told(read('{"ANA": 1, "BEN": 2, "Cal": 3}'))
    assert "read together: `now` and `old`." in told(
        read('{"now": {"ANA": {"cash": 1}}, "old": {"BEN": {"cash": 2}}}')
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"ANA": 1, "ANA": 2}', f"key `{ANA}` is repeated"),
        ('[{"id": ANA, "cash": 1}, {"id": ANA, "cash": 2}]', "Row 2.* repeated from row 1.\nIn a JSON file"),
        ('{"ANA": {"cash": 1},\n"BEN": {"cash"', "cut short at line 2"),
        ('{"money_THERE_ANA": 1}', "which id in .* is the member's"),
        ("ID,json\nmoney_ANA,1\nmoney_ANA,2", "key .* is repeated"),
        ("ID,json\nmoney_ANA,1\nbank_ANA,9k", "`9k` is not an amount"),
        ("ID,json\nmoney_ANA,1,250", "Row 2: a comma splits"),
        ("ID,json\nmoney_ANA,1\nBEN,{cash", "Row 3: the JSON in it is damaged"),
        ("id,balance,staked\nANA,,0", "Row 2: the balance is missing"),
        ("{'ANA': 1}", "single quotes"),
        ('{"ANA": {"cash": 1}, "BEN": {"xp": 1}}', "Row 2: the balance is missing"),
        ('{"ANA": {"cash": 1}, "Ben": {"cash": 1}}', "Row 2: `Ben` is not a Discord user id"),
        ('[{"id": ANA, "cash": 1}, {"name": "Ben", "cash": 2}]', "Row 2: the user id is missing"),
        ('[{"id": ANA, "cash": 1}, {"id": null, "cash": 2}]', "Row 2: the user id is missing"),
        ('[{"id": ANA, "cash": 1}, "BEN"]', "Row 2: the user id is missing"),
        ('{"ANA": {"cash": 1}, "BEN": null}', "Row 2: the balance is missing"),
        ("id,balance,bank\nANA,150,9k\nBEN,0,4k", "Row 2: `9k` is not an amount"),
        ("id,balance,bank\nANA,1,N/A\nBEN,1,N/A\nCAL,1,900", "Row 2: `N/A` is not an amount"),
        ('{"ANA": {"cash": true}}', "`true` is not an amount"),
        ('{"ANA": NaN}', "`NaN` is not an amount"),
        ('[{"id": 4.123456789012346e17, "cash": 1}]', "mangled the id"),
        (
            "[[412345678901234560, 1], [512345678901234600, 1], [612345678901234600, 1]]",
            "rounded by a program",
        ),
        ('{"prefix": "!"}', "no members"),
        ("[]", "no members"),
        ('{"ANA": {"cash": Infinity, "bank": -Infinity}}', "no sum"),
        ("NaN,300,Ana\nBEN,0,Ben\nCAL,5,Cal", "Row 1: `NaN` is not a Discord user id"),
        ("ANA,BEN,5\nCAL,THERE,6", "which column holds the members' ids"),
        ("Ana,ANA,5\nCal,CAL,6\nDee,1,7\nid,balance", "Row 4"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_a_title_in_brackets_is_not_json():
    assert chips_in(read("[2024] Casino\n[id],[balance]\nANA,5")) == {ANA: 5}


def test_other_kinds_of_file_are_refused_as_what_they_are(tmp_path):
    with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
        database.execute("CREATE TABLE bank (user_id, balance)")
        dump = "\n".join(database.iterdump()).encode()
    with zipfile.ZipFile(tmp_path / "bank.zip", "w") as archive:
        archive.writestr("balances.csv", "id,balance")

    for data, advice in [
        ((SAMPLES / "saved-by-calc.xlsx").read_bytes(), "is a workbook.*Save As.*CSV"),
        ((tmp_path / "bank.db").read_bytes(), "is a SQLite database.*Export.*CSV"),
        ((tmp_path / "bank.zip").read_bytes(), "is an archive"),
        (dump, "is a dump of a database"),
        (b"<!DOCTYPE html>\n<title>Leaderboard</title>", "is a web page"),
        (b"\x89PNG\r\n", "is a picture"),
        (bytes(range(256)), "not text"),
        (bytes(range(255)), "not text"),
    ]:
        with pytest.raises(Refusal, match=advice):
            read(data)


def test_balances_out_of_range_are_brought_to_0_and_the_ceiling_and_listed():
    amounts = ["-5", "(5)", "−$5", "5-", "-Infinity", "10000000000.01", "9" * 5000, "1e+21", "∞", "-0", "7"]
    reading = read("id,balance\n" + "\n".join(f"{ANA + row},{each}" for row, each in enumerate(amounts)))

    assert [row.balance for row in reading.rows] == [0] * 5 + [CEILING] * 4 + [0, 700]
    assert [each.written for each in reading.out_of_range] == [
        *["-5"] * 4,
        *("-Infinity", "10,000,000,000.01", "1.000E+5000", "1.000E+21", "Infinity"),
    ]
    assert "5 balances are negative. If you confirm, they become 0." in told(reading)
    assert "4 balances are over the largest balance. If you confirm, they become 10,000,000,000." in told(
        reading
    )


@pytest.mark.parametrize(
    ("typed", "expected", "note"),
    [
        ("10", [91_500, CEILING / CHIP], "multiplied by 10"),
        ("x1,000", [9_150_000, CEILING / CHIP], "multiplied by 1,000"),
        ("1/1,000", [9.15, 50_000_000], "divided by 1,000"),
        ("÷ 10000", [0.92, 5_000_000], "1 balance is rounded"),
        ("0,015", [137.25, 750_000_000], "multiplied by 0.015"),
        ("10%", [915, 5_000_000_000], "divided by 10"),
    ],
)
def test_amounts_are_scaled_before_the_ceiling_applies(typed, expected, note):
    reading = read("ANA,9150\nBEN,50000000000", scale=parse_scale(typed))
    assert list(chips_in(reading).values()) == expected
    assert note in told(reading)


@pytest.mark.parametrize("typed", ["", "0", "1/0", "-2", "half", "1.000", "1e9", "9999999999", "nan"])
def test_a_scale_that_is_not_one_is_refused(typed):
    with pytest.raises(Refusal, match=r"multipl"):
        parse_scale(typed)
    assert parse_scale("1") == Fraction(1)


def test_an_export_that_calc_opened_and_saved_has_every_id_and_name():
    reading = read((SAMPLES / "saved-by-calc.csv").read_bytes())
    assert reading.rows == [
        Row(1123456789012345678, CEILING - 1, "Zoë"),
        Row(ANA, 260_075, "=1+1"),
        Row(BEN, 100_000, "007"),
        Row(81234567890123457, 5, "ليلى"),
        Row(612345678901234000, 0, "1/2"),
        Row(712345678901234511, 125, 'Иван, "Big"'),
    ]
    assert not reading.report.warnings
