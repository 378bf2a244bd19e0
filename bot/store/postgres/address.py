"""A PostgreSQL URL, whose password must reach no log and no error."""

import hashlib
import re
from urllib.parse import unquote

ADVICE = (
    "a URL like postgresql://user:password@host:5432/name, with any @, /, % or space in the password "
    "written as %40, %2F, %25 or %20"
)

_HOST = r"(?:\[[\w:.%]+\]|[\w.%-]*)(?::\d{1,5})?"
# Stricter than libpq, which would take the rest of a password with an @ or a / for the host, and quote it.
_URL = re.compile(
    rf"""(?i:postgres(?:ql)?)(?:\+\w+)?://
         (?P<rest>(?:[^:@/\s]*(?::(?P<password>[^@/\s]*))?@)?
                  (?P<place>{_HOST}(?:,{_HOST})*(?:/[^@?=\s]*)?))
         (?:\?(?P<query>[^@\s]*))?""",
    re.VERBOSE,
)
# Hosts add these for Prisma and other drivers. They change nothing here, and libpq would refuse them.
_FOR_OTHER_DRIVERS = re.compile(
    r"schema=public|pgbouncer=false"
    r"|(connection_limit|pool_timeout|socket_timeout|statement_cache_size|supa)=.*"
)


def is_url(given: str) -> bool:
    """Whether it is a URL or a connection string of any kind, even after `Path` has merged its slashes."""
    return bool(
        re.search(
            r"(?i)://|^\W*[a-z][\w+.:-]+:[/\\]|\w\w:[/\\].*@|^postgres(ql)?:"
            r"|(password|pwd|dbname)\s*=|^[^/\\]*:(?![/\\]).*@",
            given,
        )
    )


class Address:
    def __init__(self, url: str) -> None:
        """Raises `ValueError`. What is meant for other drivers, such as `+asyncpg`, is dropped."""
        parts = _URL.fullmatch(url)
        if not parts or re.search(r"%(?![0-9A-Fa-f]{2})|%00", url):
            raise ValueError("not a PostgreSQL URL")
        query = parts["query"] or ""
        self.parameters = [
            each for each in query.split("&") if each and not _FOR_OTHER_DRIVERS.fullmatch(each)
        ]
        self.url = f"postgresql://{parts['rest']}" + (
            f"?{'&'.join(self.parameters)}" if self.parameters else ""
        )
        self._place = parts["place"]
        typed = filter(None, [parts["password"], *re.findall(r"[?&]\w*password=([^&]*)", url)])
        self._secrets = [form for each in typed for form in (each, unquote(each))]

    def __repr__(self) -> str:
        return f"PostgreSQL at {self._place or 'its default place'}"

    @property
    def file_name(self) -> str:
        """For its backups. It differs between databases, users and schemas, but not between passwords."""
        public = re.sub(r":[^@/]*@|password=[^&]*", "@", self.url)
        return f"postgres-{hashlib.sha256(public.encode()).hexdigest()[:8]}.db"

    def one_line(self, error: BaseException) -> str:
        """The error's first line, which has the cause, with any password hidden."""
        line = " ".join(str(error).partition("\n")[0].split()).removeprefix("connection failed: ")
        if "password=" in self.url:  # After an & in it, libpq would quote the rest as a parameter.
            line = re.sub(r'(?<=URI query parameter): ".*', "", line)
        for secret in self._secrets:
            line = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "[password]", line)
        return line.rstrip(".")
