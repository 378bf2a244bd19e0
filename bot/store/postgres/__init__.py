"""The PostgreSQL backend. Only this module and `address` can be imported without the extra `postgres`."""

from bot.store.backend import Backend, UnusableDatabase
from bot.store.postgres.address import ADVICE, Address

# Dropping one of these could put the data in the wrong place, or let two bots deal.
_UNSUPPORTED = {
    "schema=": "Remove it, or write options=-csearch_path%3DNAME for a schema that exists.",
    "pgbouncer=": "It marks a pooler that breaks the bot's locks. Use your host's direct or session URL.",
}


def backend_at(url: str) -> Backend:
    try:
        address = Address(url)
    except ValueError:
        raise UnusableDatabase(f"A PostgreSQL database must be given as {ADVICE}.") from None
    for name, advice in _UNSUPPORTED.items():
        if any(each.startswith(name) for each in address.parameters):
            raise UnusableDatabase(f"The database's URL has `{name}`, which is for another driver. {advice}")
    try:
        from bot.store.postgres.backend import Postgres, share_certificates
    except ImportError:
        raise UnusableDatabase(
            "PostgreSQL needs the `postgres` extra: install blackjack-dealer[postgres]. "
            "In a checkout: uv run --extra postgres blackjack-dealer ..."
        ) from None
    share_certificates()
    return Postgres(address)
