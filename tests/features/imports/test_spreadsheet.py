import csv
import gzip
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.chips import CEILING, CHIP
from bot.features.imports.export_code import new_export_id
from bot.features.imports.limits import MAX_BYTES
from bot.features.imports.names import is_garbled
from bot.features.imports.read import Row, read_file
from bot.features.imports.write import write_balances
from bot.text.refusal import Refusal

ANA, BEN = 123456789012345678, 987654321098765432


def read_balances(data):
    return read_file(data).rows


def export(rows):
    return write_balances(rows, new_export_id(1, 1))["balances.csv"]


def read(text, encoding="utf-8"):
    return read_balances(text.replace("ANA", str(ANA)).replace("BEN", str(BEN)).encode(encoding))


def balances(amounts, delimiter=","):
    lines = [f'{user}{delimiter}"{amount}"' for user, amount in enumerate(amounts, 1)]
    return [row.balance / CHIP for row in read("\n".join([f"id{delimiter}balance", *lines]))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_files_are_read_as_they_are_saved(encoding, delimiter):
    text = 'Chips, March||\r\n\r\nUSER ID|Name|Chips\r\nANA|Zoë|"1,250"\r\n||\r\nBEN|"B;e,n"|€7.5\r\n'
    rows = read(text.replace("|", delimiter), encoding)
    assert rows == [Row(ANA, 125_000, "Zoë"), Row(BEN, 750, "B;e,n")]


@pytest.mark.parametrize(
    "text",
    [
        "ANA,5",
        "Our balances\rANA;5;\r",
        "sep=;\nDiscord ID;Coins\nANA;5",
        "rank,member_id,cash,bank,Balance\n1,ANA,2,3,5",
        "id,user,total\n1,ANA,5",
        "ID,Guild,Discord,Balance\n1,BEN,ANA,5",
        "Server BEN on 1 May\nANA,5",
        "# BEN 2024-05-01\nid,balance\nANA,5",
        'id,balance,note\nANA,5,"alts:\nBEN, and more"',
        '"Casino" balances\n"id"\t"balance"\n"ANA"\t"5"',
        ",id , Money ($)\n, <@!ANA> , 5",
        'id,balance\n="ANA",5.000000\nid,balance',
    ],
)
def test_other_layouts(text):
    assert read(text) == [Row(ANA, 500, "")]


@pytest.mark.parametrize(
    ("amounts", "delimiter", "expected"),
    [
        (["1,250"], ",", [1250]),
        (["1,250"], ";", [1250]),
        (["1.250"], ";", [1250]),
        (["1.250,50"], ",", [1250.5]),
        (["1.250", "7,5", "1\xa0000,25 €"], "\t", [1250, 7.5, 1000.25]),
        (["1.250", "1.000.000"], ",", [1250, 1_000_000]),
        (["1.250", "0.500"], ";", [1.25, 0.5]),
        (["1,250", "1’000.5", "1,00,000", "٢٥", "0"], ";", [1250, 1000.5, 100_000, 25, 0]),
    ],
)
def test_the_whole_column_decides_what_a_mark_means(amounts, delimiter, expected):
    assert balances(amounts, delimiter) == expected


@pytest.mark.parametrize(
    ("amounts", "message"),
    [
        (["1.250"], "Row 2: `1.250` is ambiguous"),
        (["1,250", "2.500"], "Row 3: `2.500` is ambiguous beside `1,250` in row 2"),
        (["1,250", "1.250,50"], "Row 2: `1,250` is ambiguous beside `1.250,50` in row 3"),
        (["1.5", "2,5"], "Row 3: `2,5` is ambiguous beside `1.5` in row 2"),
        (["0.125"], "more than two decimals"),
        (["1.2E+09"], "rounded by a spreadsheet"),
        ([""], "balance is missing"),
        (["nan"], "not an amount"),
    ],
)
def test_a_bad_amount_is_refused_with_its_row_and_cause(amounts, message):
    with pytest.raises(Refusal, match=message):
        balances(amounts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("PK\x03\x04", "workbook"),
        ("id,balance\n", "no balances"),
        ("id,xp\n1,5", "no header row"),
        ("id,name\nANA,Ana", "no column of balances"),
        ("ANA,5\nid,balance\nBEN,5", "Row 2: `id` is not"),
        ("id,id,cash\nANA,BEN,2", "Row 1: two columns"),
        ("1.23E+17,5", r"Row 1: a spreadsheet mangled the id into `1.23E\+17`"),
        ("id,balance\nANA.0,5", "Row 2: a spreadsheet mangled"),
        ("id,balance\n123456789012345000,5\n987654321098765000,5", "Row 2: a spreadsheet rounded"),
        (f"id,balance\n0,5\n{2**63},5", "(?s)Row 2.*not a Discord user id.*Row 3.*not a Discord user id"),
        ('sep=,\nTitle\n\nid,name,balance\nANA,"a\nb",5\nANA,c,5', "Row 5: .* repeated from row 4"),
        ("id,balance,name\nANA,1,250,", "Row 2: a comma splits"),
        ("id;balance\nANA;1;x", "Row 2: it has 3 cells"),
        ('id,balance,name\nANA,1,"Ana\nBEN,2,Ben', "Row 2: a quotation mark"),
        ('id\tname\tbalance\nANA\t"Al\t5\nBEN\tBen"\t6', "Row 2: a quotation mark"),
        ("id,balance,referred_by\n,5,ANA", "Row 2: the user id is missing"),
        ("user,balance,married_to\nAna,5,BEN", "Row 2: `Ana` is not a Discord user id"),
        ("ANA 500\nBEN,6", "Row 1: its id and balance are not separated"),
        ("ANA;500\nBEN,6", "Row 1: its id and balance are not separated"),
        (
            f"ANA,1\nBEN,1\n{ANA + 1},1\n1123456789012340000,6\n1223456789012350000,6",
            "Row 4: a spreadsheet rounded",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


def test_one_id_that_ends_in_zeros_among_others_is_believed():
    assert read("123456789012345000,5\nBEN,5")[0].user == 123456789012345000


def test_names_between_tabs_need_no_quoting_and_are_cut_to_discords_length():
    rows = read(f'id\tname\tbalance\nANA\t"Big" Al\t5\nBEN\t{"b" * 600}\t6')
    assert [row.name for row in rows] == ['"Big" Al', "b" * 32]


def test_a_compressed_export_is_read_within_the_same_limit():
    data = gzip.compress(export([(ANA, "Ana", 125, 0)]))
    assert read_balances(data) == [Row(ANA, 125, "Ana")]
    with pytest.raises(Refusal, match="cut short"):
        read_balances(data[:-9])
    with pytest.raises(Refusal, match="20 MB"):
        read_balances(gzip.compress(bytes(MAX_BYTES + 1)))


def test_a_refusal_is_short_and_cannot_ping_or_format():
    with pytest.raises(Refusal, match="90 problems") as caught:
        balances(["`**@everyone <@1>\n# " * 50] * 90)
    assert len(str(caught.value)) < 500
    assert not set("@*#<") & set(str(caught.value))
    assert str(caught.value).count("`") == 10


def test_the_size_limits(monkeypatch):
    with pytest.raises(Refusal, match="20 MB"):
        read_balances(bytes(MAX_BYTES + 1))
    monkeypatch.setattr("bot.features.imports.limits.MAX_ROWS", 2)
    assert balances("12") == [1, 2]
    with pytest.raises(Refusal, match="too many rows"):
        balances("123")


def test_an_export_has_plain_numbers_and_a_byte_order_mark():
    data = export([(ANA, "=1+1", 100_750, 1_000_000)])
    assert data.decode().startswith(
        f"\ufeffuser_id,name,balance,staked,export_code\r\n'{ANA},'=1+1,1007.5,10000,x"
    )


@pytest.mark.parametrize("name", ["a;5", "a\t5"])
def test_a_name_that_a_spreadsheet_could_split_is_quoted(name):
    assert f',"{name}",' in export([(ANA, name, 100, 0)]).decode()


# Discord trims the spaces around a name, and so does the import.
NAMES = (
    (st.text("=+-@'\",;\t\r\n a", max_size=32) | st.text("'07./e -", max_size=4) | st.text(max_size=32))
    .map(lambda name: name.strip(" "))
    .filter(lambda name: not is_garbled(name))
)
AMOUNTS = st.integers(0, CEILING)


@example([(123456789012345000, "a;=1+1", 125, 0)])
@given(
    st.lists(
        st.tuples(st.integers(1, 2**63 - 1), NAMES, AMOUNTS, AMOUNTS),
        min_size=1,
        max_size=5,
        unique_by=lambda row: row[0],
    )
)
def test_an_export_holds_no_formula_and_reads_back_the_same(rows):
    data = export(rows)

    assert read_file(data, here=1).rows == [Row(user, balance, name) for user, name, balance, _ in rows]
    for delimiter in ",;\t":
        for cells in csv.reader(io.StringIO(data.decode(), newline=""), delimiter=delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
