"""A PostgreSQL server of the tests' own, on a free loopback port."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

import psutil
import psycopg
import pytest

USER, PASSWORD = "dealer", "hunter2-not-for-logs"
MISSING = "PostgreSQL's server is not installed: on Debian, `apt-get install postgresql`."


def programs():
    """The folder that has `initdb`. Debian keeps it off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(each).resolve().parent for each in found if each), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, *, durable=False):
        if not programs():
            raise RuntimeError(MISSING)
        self._folder, self.port = Path(tempfile.mkdtemp(prefix="postgres-")), free_port()
        self._durable, self._numbers = durable, count()
        # It refuses to run as root.
        self._as = {"cwd": self._folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        (password := self._folder / "password").write_text(PASSWORD)
        if "user" in self._as:
            for path in (self._folder, password):
                shutil.chown(path, "nobody")
        options = "-U admin --pwfile password -A password -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [programs() / "initdb", "data", *options.split()], check=True, capture_output=True, **self._as
        )
        self.start()
        # The bot gets what a host would hand it: a database of its own, and no more rights than that.
        self.administer(f"CREATE USER {USER} PASSWORD '{PASSWORD}'")
        self.administer(f"CREATE DATABASE casino OWNER {USER}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.remove()

    def url(self, database="casino", user=USER):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def administer(self, statement):
        with psycopg.connect(self.url("postgres", "admin"), autocommit=True) as connection:
            rows = connection.execute(statement)
            return rows.fetchall() if rows.description else None

    @contextmanager
    def empty_database(self):
        """Its URL. It is a schema, which is quicker to make."""
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        yield f"{self.url()}?options=-csearch_path%3D{name}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"DROP SCHEMA {name} CASCADE")

    @contextmanager
    def behind_a_pooler(self, mode):
        if not (program := shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")):
            pytest.skip("PgBouncer is not installed.")
        port = free_port()
        (self._folder / "users").write_text(f'"{USER}" "{PASSWORD}"\n')
        (self._folder / "pooler.ini").write_text(
            f"[databases]\ncasino=host=127.0.0.1 port={self.port}\n[pgbouncer]\npool_mode={mode}\n"
            f"listen_addr=127.0.0.1\nlisten_port={port}\nunix_socket_dir=\nauth_type=plain\nauth_file=users\n"
        )
        with subprocess.Popen([program, "pooler.ini"], stderr=subprocess.PIPE, **self._as) as pooler:
            try:
                assert any(b"process up" in line for line in pooler.stderr)
                yield self.url().replace(str(self.port), str(port))
            finally:
                pooler.kill()

    def dump(self, url):
        schema = url.rpartition("%3D")[2]
        return subprocess.check_output([programs() / "pg_dump", "-Fc", "-n", schema, self.url()])

    def restore(self, dump, *options):
        subprocess.run([programs() / "pg_restore", *options, "-d", self.url()], input=dump, check=True)

    def promote(self):
        """Start a new timeline, as a failover and a restore to a point in time both do."""
        self.stop()
        (self._folder / "data" / "standby.signal").touch()
        self.start()
        self.administer("SELECT pg_promote()")

    def use_tls(self):
        """Returns its certificate, which is for 127.0.0.1 and signed by itself."""
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 "
            "-keyout data/server.key -out data/server.crt"
        )
        subprocess.run(command.split(), check=True, capture_output=True, **self._as)
        self.administer("ALTER SYSTEM SET ssl = on")
        self.stop()
        self.start()
        return self._folder / "data" / "server.crt"

    def start(self):
        settings = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        # A vacuum changes plans at a moment that no seed decides.
        settings["fsync"] = settings["autovacuum"] = "on" if self._durable else "off"
        command = [programs() / "postgres", "-D", "data", *(f"--{k}={v}" for k, v in settings.items())]
        with (self._folder / "log").open("ab") as log:
            self._server = subprocess.Popen(command, stderr=log, start_new_session=True, **self._as)
        while self._server.poll() is None:
            with suppress(psycopg.OperationalError):
                return self.administer("SELECT 1")
            time.sleep(0.02)
        raise RuntimeError((self._folder / "log").read_text())

    def stop(self, *, crash=False):
        """After a crash, the next start recovers from the write-ahead log."""
        self._server.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self._server.wait(60)

    def cut_connections(self):
        self.administer(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '{USER}'"
        )

    @property
    def processes(self):
        server = psutil.Process(self._server.pid)
        return [server, *server.children()]

    def remove(self):
        self.stop(crash=True)
        shutil.rmtree(self._folder)


@cache
def shared_cluster():
    """One for this process, for tests that leave the server running."""
    cluster = Cluster()
    atexit.register(cluster.remove)
    return cluster
