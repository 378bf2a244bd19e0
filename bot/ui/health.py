"""The optional endpoint for a host's monitoring: `/health` as JSON, and `/metrics` for Prometheus."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from bot.settings import SettingsError
from bot.store.database import Database
from bot.store.sqlite.backend import Sqlite
from bot.ui.casino import Casino


async def serve_health(
    host: str, port: int, casino: Casino, database: Database, gateway_up: Callable[[], bool]
) -> web.AppRunner:
    registry = casino.ui.metrics.registry
    gauges: dict[str, tuple[str, Callable[[], float]]] = {
        "gateway_up": ("Whether every shard of this process is connected to Discord.", gateway_up),
        "database_up": ("Whether the last write succeeded.", lambda: database.failure is None),
        "live_tables": ("Tables with somebody seated.", lambda: len(casino.dealer.live)),
    }
    if not isinstance(database.backend, Sqlite):
        gauges["standby"] = (
            "Whether it waits for another process's shards.",
            lambda: database.engine.standing_by,
        )
    for name, (description, read) in gauges.items():
        Gauge(f"blackjack_{name}", description, registry=registry).set_function(read)

    async def health(_: web.Request) -> web.Response:
        state = {name: read() for name, (_, read) in gauges.items()}
        is_well = state.get("standby") or (state["gateway_up"] and state["database_up"])
        return web.json_response(state, status=200 if is_well else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        await runner.cleanup()
        raise SettingsError(
            f"Cannot listen on {host}:{port} ({error.strerror}). "
            "Change BLACKJACK_HEALTH_PORT or BLACKJACK_HEALTH_HOST."
        ) from error
    return runner
