#!/bin/sh
# Hosts mount volumes that root owns. So start as root, hand the volume over, and run the bot as its own user.
set -e
if [ "$(id -u)" = 0 ]; then
    chown -R 10001:10001 /data
    exec setpriv --reuid 10001 --regid 10001 --clear-groups --no-new-privs blackjack-dealer "$@"
fi
exec blackjack-dealer "$@"
