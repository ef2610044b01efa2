"""usage: tables.py EXPECTED_DIR GOT_DIR. The same report files, but for what the manual allows."""
import csv
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

PLAN = "sql_plan_metrics_for_application.csv"
FAILURES = ["failed_tasks.csv", "failed_stages.csv", "failed_jobs.csv", "removed_executors.csv"]


def tables(folder):
    paths = Path(folder).glob("*.csv")
    return {p.name: list(csv.reader(p.open(newline="", encoding="utf-8"))) for p in paths}


def close(column, want, got):
    if want == got or not (want and got):
        return want == got
    return column in ("stddev", "cv") and abs(Decimal(want) - Decimal(got)) <= Decimal("0.01")


def check_plan_table(plan, by_stage):
    """An accumulator of one stage has the figures of that stage's table, which is compared."""
    assert plan[0] == ("sqlID,nodeID,nodeName,accumulatorId,name,min,median,max,total,"
                       "metricType,stageIds").split(","), plan[0]
    stages = Counter(row[1] for row in by_stage)
    figures = {row[1]: row[2:] for row in by_stage[1:] if stages[row[1]] == 1}
    compared = [row for row in plan[1:] if row[3] in figures and row[10]]
    assert compared, plan
    for row in compared:
        assert row[4:8] == figures[row[3]][:4] and row[8] in ("", figures[row[3]][4]), row


expected, got = tables(sys.argv[1]), tables(sys.argv[2])
metric_tables = [sorted(name for name in side if "_level_" in name) for side in (expected, got)]
assert metric_tables[0] and metric_tables[0] == metric_tables[1], metric_tables
if PLAN in got:
    check_plan_table(got[PLAN], got["stage_level_all_metrics.csv"])
for name in FAILURES:
    assert (name in expected) == (name in got) or "job_information.csv" not in expected, name
expected.pop("time.csv", None)
for name, rows in expected.items():
    assert len(rows) == len(got[name]), (name, len(rows), len(got[name]))
    # The failure tables are expected without their free text.
    kept = [i for i, column in enumerate(got[name][0]) if name not in FAILURES or column in rows[0]]
    for want, line in zip(rows, got[name]):
        have = [line[i] for i in kept]
        assert len(want) == len(have) and all(map(close, rows[0], want, have)), (name, want, have)
