"""Run a bot's entry point against the loopback Discord.

python -m tests.loopback.launch PORT MODULE:FUNCTION [ARGUMENT ...]
"""

import os
import pkgutil
import signal
import sys
import threading
import time

import discord
import yarl


def redirect(port, set_attribute=setattr):
    """Point discord.py at a port of 127.0.0.1. A test passes monkeypatch.setattr, to have it undone."""
    # The port is all that a caller chooses, and as a bare number it cannot name another host.
    if not (str(port).isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"Expected a port on 127.0.0.1, not {port!r}.")
    address = f"127.0.0.1:{int(port)}"
    set_attribute(discord.http.Route, "BASE", f"http://{address}/api/v10")
    set_attribute(discord.Asset, "BASE", f"http://{address}")
    set_attribute(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{address}/"))
    set_attribute(discord.Client, "before_identify_hook", _identify_at_once)


async def _identify_at_once(client, shard_id, *, initial=False):
    """Replaces a wait of five seconds between shards."""


def die_with(parent):
    # A test run that is killed cannot clean up, and its bot would try to reconnect for ever.
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    port, entry_point, *arguments = sys.argv[1:]
    try:
        redirect(port)
    except ValueError as error:
        sys.exit(str(error))
    # A shell's background job inherits an ignored SIGINT, and Python would leave it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=die_with, args=(os.getppid(),), daemon=True).start()
    sys.argv = [entry_point, *arguments]
    sys.exit(pkgutil.resolve_name(entry_point)())


if __name__ == "__main__":
    main()
