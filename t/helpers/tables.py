"""usage: tables.py EXPECTED_DIR GOT_DIR. The same report files, but for what the manual allows."""
import csv
import sys
from decimal import Decimal
from pathlib import Path


def tables(folder):
    paths = Path(folder).glob("*_level_*.csv")
    return {p.name: list(csv.reader(p.open(newline="", encoding="utf-8"))) for p in paths}


def close(column, want, got):
    if want == got or not (want and got):
        return want == got
    return column in ("stddev", "cv") and abs(Decimal(want) - Decimal(got)) <= Decimal("0.01")


expected, got = tables(sys.argv[1]), tables(sys.argv[2])
assert expected and sorted(expected) == sorted(got), (sorted(expected), sorted(got))
for name, rows in expected.items():
    assert len(rows) == len(got[name]), (name, len(rows), len(got[name]))
    for want, have in zip(rows, got[name]):
        assert len(want) == len(have) and all(map(close, rows[0], want, have)), (name, want, have)
