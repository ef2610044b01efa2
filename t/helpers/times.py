"""usage: times.py TIME.csv SUMMARY.json GROUPS.json. The accounts, within what rollup(1) allows."""
import csv
import json
import sys

expected = list(csv.DictReader(open(sys.argv[1])))
summary = json.load(open(sys.argv[2]))
stages = {g["id"]: g for g in map(json.loads, open(sys.argv[3])) if g["level"] == "stage"}
ROUGH = ("workingTime", "waitingTime", "driverTime", "wallShare")

assert len(expected) > 7
for row in expected:
    got = (stages[row["stageId"]] if row["stageId"] else summary)[row["column"]]
    if row["value"] == "":
        assert got is None, (row, got)
    else:
        slack = summary["span"] / 200 + 1 if row["column"] in ROUGH else 0
        assert abs(got - float(row["value"])) <= slack, (row, got)
