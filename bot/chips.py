"""Amounts. Every amount in the code and the database is an integer count of hundredths of a chip."""

CHIP = 100

# Nine million full wallets still add up within SQLite's 64 bits.
CEILING = 10_000_000_000 * CHIP


def chips(amount: int) -> str:
    """Format an amount as players read it: 100750 is `1,007.5`."""
    whole, hundredths = divmod(abs(amount), CHIP)
    fraction = f".{hundredths:02}".rstrip("0") if hundredths else ""
    return f"{'-' if amount < 0 else ''}{whole:,}{fraction}"
