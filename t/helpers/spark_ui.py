"""usage: spark_ui.py SQL.json RECORDS.json... Plans and operator rows against the History Server.

The other files are csvfmt --json of the node records, the operator rows and the query groups.
"""
import json
import sys

UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "ms": 1, "s": 1000, "m": 60000}
nodes, rows, groups = ([json.loads(line) for line in open(path)] for path in sys.argv[2:])
troubled = {g["id"] for g in groups if g["level"] == "sql"
            and (g["failedTasks"] or g["killedTasks"] or g["status"] != "succeeded")}
compared = 0
for query in json.load(open(sys.argv[1])):
    ours = {n["nodeId"]: n["nodeName"].strip() for n in nodes if n["sqlId"] == query["id"]}
    assert ours == {n["nodeId"]: n["nodeName"].strip() for n in query["nodes"]}, query["id"]
    figures = {(r["id"], r["metricName"]): r for r in rows if r["sqlId"] == query["id"]}
    for node in query["nodes"]:
        for metric in node["metrics"]:
            row = figures.get((str(node["nodeId"]), metric["name"]), {"sum": 0})
            if row["sum"] is None or metric["name"].startswith("avg "):
                continue
            number, *unit = metric["value"].split("\n")[-1].split(" (")[0].split()
            size = UNITS[unit[0]] if unit else 1
            spark = float(number.replace(",", "")) * size
            slack = 0 if not unit else 1 if size == 1 else size * 0.051
            if str(query["id"]) in troubled:  # the UI keeps one attempt of each task; we keep all
                assert row["sum"] >= spark - slack, (query["id"], metric, row)
            else:
                assert abs(row["sum"] - spark) <= slack, (query["id"], metric, row)
            compared += 1
assert compared > 5
print(compared, "metrics compared")
