"""A key-value store's table, in any order and spelling of its keys, gives each member's cash plus bank."""

import random

from tests.features.imports.files import ANA, HERE, THERE, chips_in, read

PATTERNS = ("{field}_{server}_{user}", "{field}-{user}-{server}", "{server}.{user}.{field}")


def test_random_stores_agree_with_a_plain_sum():
    chance = random.Random(1)
    for _ in range(60):
        pattern, lines, due = chance.choice(PATTERNS), [], {}
        for server in (HERE, THERE):
            for user in range(ANA, ANA + chance.randint(1, 4)):
                for field in ("money", *chance.sample(["bank", "daily", "xp"], chance.randint(0, 3))):
                    amount = chance.randrange(10**6)
                    lines.append(f"{pattern.format(field=field, server=server, user=user)},{amount}")
                    if server == HERE and field in ("money", "bank"):
                        due[user] = due.get(user, 0) + amount
        chance.shuffle(lines)
        text = "\n".join(["ID,json", *lines])
        assert chips_in(read(text)) == due, text
