"""What schema 10 works out from the rows that release 0.1.0 wrote."""

import re

from bot.store.postgres import schema as postgres
from bot.store.sqlite import schema as sqlite
from tests.databases import is_file, query, tamper

RELEASED_ROWS = """
    INSERT INTO members (server, user, banned) VALUES (1, 10, 1), (1, 11, 0);
    INSERT INTO periods VALUES
        (1, '1', 'season', 0, 1, 0, 0, 0, 1), (1, '2', 'season', 0, 2, 0, 0, 0, 1),
        (2, '2', 'season', 0, 2, 0, 0, 0, 1);
    INSERT INTO changes (server, at, admin, member, reason, what, details) VALUES
        (1, 0, 7, 0, '', 'end season', '{"season":1,"keep_wallets":false}'),
        (1, 0, 7, 0, '', 'end season', '{"season":2,"keep_wallets":true}'),
        (1, 0, 7, 0, '', 'sell', '{"role":50,"price":300,"days":0}'),
        (1, 0, 8, 0, '', 'sell', '{"role":50,"price":400,"days":0}'),
        (1, 0, 9, 0, '', 'sell', '{"role":500,"price":400,"days":2}'),
        (2, 0, 9, 0, '', 'sell', '{"role":50,"price":400,"days":0}'),
        (1, 0, 7, 0, '', 'sell', '{"role":60,"price":300,"days":0}');
    INSERT INTO offered_roles VALUES (1, 60, 7, 300, 0);
    INSERT INTO granted_roles VALUES
        (1, 10, 50, 1, 0), (1, 11, 50, 1, 0), (1, 10, 60, 1, 0), (1, 10, 70, 1, 5)
"""


def test_bans_kept_wallets_and_roles_that_left_the_shop(database):
    if is_file(database):
        database.touch()
    scripts = dict(enumerate(sqlite.migrations(), 1)) if is_file(database) else postgres.migrations()
    released = [script for version, script in scripts.items() if version < 10]

    for script in (*released, RELEASED_ROWS, scripts[10]):
        tamper(database, re.sub(r"--.*", "", script))

    assert query(database, "SELECT user FROM members WHERE ban_rank = 1") == [(10,)]
    assert query(database, "SELECT server, period FROM periods WHERE kept_wallets = 1") == [(1, "2")]
    # Role 50 was last listed by admin 8. Nobody holds 500, and 70 was a champion's.
    offers = query(database, "SELECT server, role, admin, withdrawn FROM offered_roles ORDER BY role")
    assert offers == [(1, 50, 8, 1), (1, 60, 7, 0)]
