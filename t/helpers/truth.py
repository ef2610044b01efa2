"""usage: truth.py TRUTH.tsv ROWS.csv. Every GPU metric that the simulation fed has its row."""
import csv
import sys
from collections import defaultdict

fed = defaultdict(list)
for line in csv.DictReader(open(sys.argv[1]), delimiter="\t"):
    if float(line["raw_total"]):
        fed[line["stage"], line["name"]].append(line)
rows = {(row["id"], row["metricName"]): row for row in csv.DictReader(open(sys.argv[2]))}
assert len({name for _, name in fed}) > 20
for key, lines in fed.items():
    if all(line["printed"] == "00:00:00.000" for line in lines):
        continue
    row = rows[key]
    if row["unit"] != "ms" and "Avg" not in key[1]:
        raw = [int(line["raw_total"]) for line in lines]
        assert int(row["max"]) == max(raw) and row["sum"] in ("", str(sum(raw))), (key, row)
