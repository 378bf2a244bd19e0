"""A true name is kept and a garbled one is not, and neither costs a balance."""

import pytest

from bot.features.imports.read import Row
from tests.features.imports.files import ANA, BEN, CAL, read, told, with_ids


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Иван", "Ян"], "cp1251"),
        (["Я"], "cp1251"),
        (["Maкс"], "cp1251"),
        (["Иван"], "cp866"),
        (["René"], "mac_roman"),
        (["José"], "cp850"),
        (["Γιώργος"], "cp1253"),
        (["Michał", "Jędrzej"], "cp1250"),
        (["Dvořák"], "cp1250"),
        *(
            ([name], "cp1250")
            for name in ("Győző", "Szűcs", "Kovač", "Petrović", "Kamiński", "Přemysl", "Věra")
        ),
        (["Ayşe"], "cp1254"),
        (["王伟"], "gbk"),
        (["Zo\ufffd", "ZoÃ«", "????", "Ð˜Ð²Ð°Ð½"], "utf-8"),
    ],
)
def test_no_garbled_name_is_kept(names, encoding):
    lines = [f"{BEN + row},{name},5" for row, name in enumerate(names)]
    reading = read("\n".join(["id,name,balance", f"{ANA},Ana,5", *lines]).encode(encoding))
    assert [row.name for row in reading.rows] == ["Ana", *[""] * len(names)]
    assert "may be garbled" in told(reading)


def test_one_bad_byte_costs_no_balance_and_leaves_no_garbled_name():
    reading = read(with_ids("id,name,balance\nANA,Zoë,1\nBEN,Ben,2\nCAL,Ren").encode() + b"\xe9,3\n")
    assert reading.rows == [Row(ANA, 100, ""), Row(BEN, 200, "Ben"), Row(CAL, 300, "")]


def test_half_a_surrogate_pair_in_json_is_no_name():
    assert read('{"ANA": {"name": "Ana \\ud83d", "cash": 1}}').rows == [Row(ANA, 100, "")]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Zoë", "Conceição", "Søren", "Hämäläinen", "O’Brien™", "ÉMILIE", "Cœur"], "cp1252"),
        (["Åsa", "élodie", "JOSÉ", "Größe", "Niccolò", "Muñoz", "François", "Jürgen", "Hélène"], "cp1252"),
        (["Zoë", "李明"], "utf-32"),
        (["꧁༺Ǥ༻꧂", "𝓐𝓷𝓪", "★彡🔥", "Иван", "JOSÉ™"], "utf-8"),
        (["꧁༺Ǥ༻꧂", "李明", "Иван"], "utf-16-le"),
    ],
)
@pytest.mark.parametrize("header", ["user_id,name,balance\r\n", "User ID,Name,Chips\n", "id,name,cash\n", ""])
def test_true_names_are_kept(names, encoding, header):
    text = header + "".join(f"{ANA + row},{name},5\n" for row, name in enumerate(names))
    for ending in ("", "\n"):  # Any even number of bytes might be UTF-16.
        assert [row.name for row in read((text + ending).encode(encoding)).rows] == names
