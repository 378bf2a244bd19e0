"""A file past a limit is refused in little memory, and one at the limit is read."""

import gzip
import tracemalloc

import pytest

from bot.features.imports import limits
from bot.text.refusal import Refusal
from tests.features.imports.files import ANA, chips_in, read

MB = 2**20
NEARLY_ALL = limits.MAX_BYTES - 100

OVERSIZED = {
    "a header of commas": (lambda: b"id,balance" + b"," * 1_000_000 + b"\n1,5" * 1000, "too wide"),
    "only commas": (lambda: b"," * NEARLY_ALL, "too wide"),
    "a wide row under a plain header": (lambda: b"id,balance\n1,5" + b"," * NEARLY_ALL, "too wide"),
    "a row spread over many lines": (lambda: b"id,balance\n1,5" + b',"\n",,,,,,,,' * 1_000_000, "too wide"),
    "one column too many": (lambda: b"id,balance" + b",x" * (limits.MAX_COLUMNS - 1) + b"\n1,5", "1,024"),
    "empty lines": (lambda: b"id,balance" + b"\n" * NEARLY_ALL, "too many lines"),
    "a bomb": (lambda: bytes(3 * limits.MAX_BYTES), "too large once unpacked"),
    "empty objects": (lambda: b"[" + b"{}," * (NEARLY_ALL // 3) + b"{}]", "too many values"),
    "brackets": (lambda: b"[" * 1_000_000, "nested too deeply"),
    "one level too many": (lambda: b"[" * 21 + b"]" * 21, "20 levels"),
    "a long number": (lambda: b'{"1": %s}' % (b"9" * 2 * MB), "too wide"),
    "a long name": (lambda: b'{"1": {"cash": 1, "name": "%s"}}' % (b"'" * 2 * MB), "too wide"),
    "a long key around many fields": (
        lambda: (
            b'{"1": {"bank%s": {%s"cash": 1}}}'
            % (b" " * MB, b"".join(b'"f%d": 0, ' % n for n in range(1024)))
        ),
        "too wide",
    ),
    "fields": (
        lambda: b'{"1": {%s"cash": 1}}' % b"".join(b'"f%d": 0, ' % n for n in range(1024)),
        "too wide",
    ),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_an_oversized_file_is_refused_in_little_memory(kind):
    make, cause = OVERSIZED[kind]
    data = gzip.compress(make(), 1)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=cause):
            read(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3.5 * limits.MAX_BYTES


def test_a_file_at_the_limits_of_width_and_depth_is_read():
    padding = "," * (limits.MAX_COLUMNS - 2)
    assert chips_in(read(f"id,balance{padding}\nANA,5{padding}")) == {ANA: 5}
    wrappers = limits.MAX_JSON_DEPTH - 1
    assert chips_in(read('{"data": ' * wrappers + '{"ANA": 5}' + "}" * wrappers)) == {ANA: 5}


@pytest.mark.parametrize(
    "text",
    [
        '{"1": 1, "2": 2, "3": 3}',
        '{"HERE": {"ANA": 1}, "THERE": {"BEN": 2, "CAL": 3}}',
        '{"id": 1, "cash": 1}\n' * 3,
    ],
)
def test_json_has_the_same_limit_on_rows(monkeypatch, text):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(Refusal, match="too many rows"):
        read(text)
