"""An export stays one whatever a spreadsheet's user does to its rows and columns."""

import csv
import io
import random

from bot.chips import CHIP
from bot.features.imports.export_code import new_export_id
from bot.features.imports.write import write_balances
from tests.features.imports.files import ANA, BEN, CAL, HERE, read

MEMBERS = [(ANA, "Ana", 1636_50, 0), (BEN, "Zoë; B", 1_250_000_00, 100_00), (CAL, "007", 0, 0)]
SAVED_AS = [(",", ".", "utf-8-sig"), (";", ",", "cp1252"), ("\t", ".", "utf-16")]


def test_its_edit_is_found_or_it_is_known_to_lack_its_codes():
    (export,) = write_balances(MEMBERS, new_export_id(HERE, 1)).values()
    chance = random.Random(1)
    for _ in range(300):
        rows = list(csv.DictReader(export.decode("utf-8-sig").splitlines()))
        rows[2]["balance"] = "75.25"
        chance.shuffle(rows)
        columns = [
            "user_id",
            "balance",
            *chance.sample(["name", "staked", "export_code"], chance.randint(1, 3)),
        ]
        columns += chance.sample(["rank", "note", "level"], chance.randint(0, 2))
        chance.shuffle(columns)
        delimiter, point, encoding = chance.choice(SAVED_AS)
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.DictWriter(
            text := io.StringIO(), columns, 0, "ignore", delimiter=delimiter, quoting=quoting
        )
        writer.writeheader()
        writer.writerows(row | {"balance": row["balance"].replace(".", point)} for row in rows)

        reading = read(text.getvalue().encode(encoding))

        assert reading.report.lacks_codes == ("export_code" not in columns), columns
        edits = {
            row.user: (row.balance - reading.codes[row.user].wallet) / CHIP
            for row in reading.rows
            if not reading.report.lacks_codes
        }
        assert reading.report.lacks_codes or edits == {ANA: 0, BEN: 0, CAL: 75.25}, columns
