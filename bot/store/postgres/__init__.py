"""The PostgreSQL backend. Only this module and `address` can be imported without the extra `postgres`."""

from bot.store.backend import Backend, UnusableDatabase
from bot.store.postgres.address import ADVICE, Address


def backend_at(url: str) -> Backend:
    try:
        address = Address(url)
    except ValueError:
        raise UnusableDatabase(f"A PostgreSQL database must be given as {ADVICE}.") from None
    try:
        from bot.store.postgres.backend import Postgres, share_certificates
    except ImportError:
        raise UnusableDatabase(
            "PostgreSQL needs the `postgres` extra: install blackjack-dealer[postgres]. "
            "In a checkout: uv run --extra postgres blackjack-dealer ..."
        ) from None
    share_certificates()
    return Postgres(address)
