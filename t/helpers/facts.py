"""usage: facts.py EVENTS REPORT_DIR. Three of the fact tables, worked out from the raw events."""
import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

events = defaultdict(list)
for line in open(sys.argv[1]):
    event = json.loads(line)
    events[event["Event"].rpartition("SparkListener")[2]].append(event)


def check(name, rows):
    path = Path(sys.argv[2], name + ".csv")
    got = list(csv.reader(path.open(newline="")))[1:] if path.exists() else []
    assert got == [[str(cell) for cell in row] for row in rows], (name, got, rows)


[started], [ended] = events["ApplicationStart"], events["ApplicationEnd"]
start, end = started["Timestamp"], ended["Timestamp"]
removed = {e["Executor ID"]: e["Timestamp"] for e in events["ExecutorRemoved"]}
core_ms = sum(e["Executor Info"]["Total Cores"] * (
    min(removed.get(e["Executor ID"], end), end) - max(e["Timestamp"], start))
    for e in events["ExecutorAdded"])
assert 1000 <= end - start < 60000
check("application_information", [[
    started["App Name"], started["App ID"], 1, started["User"], start, end, end - start,
    f"{(end - start + 500) // 1000} s", "SPARK", events["LogStart"][0]["Spark Version"], "false",
    -(-core_ms // 1000)]])

[profile] = events["ResourceProfileAdded"]
asked = defaultdict(int, {name: request["Amount"] for name, request
                          in profile["Executor Resource Requests"].items()})
executors = {e["Executor ID"]: e["Executor Info"] for e in events["ExecutorAdded"]}
managers = [e for e in events["BlockManagerAdded"]
            if e["Block Manager ID"]["Executor ID"] in executors]
check("executor_information", [[
    0, len(executors), max(e["Total Cores"] for e in executors.values()),
    *(max(e[f"Maximum {part}Memory"] for e in managers) for part in ("", "Onheap ", "Offheap ")),
    asked["memory"], asked["gpu"], asked["offHeap"],
    profile["Task Resource Requests"]["cpus"]["Amount"], "0.0"]])


def node_names(plan, names):
    for metric in plan["metrics"]:
        names[metric["accumulatorId"]] = plan["nodeName"]
    for child in plan["children"]:
        node_names(child, names)
    return names


plans = {e["executionId"]: e["sparkPlanInfo"]
         for e in events["SQLExecutionStart"] + events["SQLAdaptiveExecutionUpdate"]}
updated = defaultdict(set)
for e in events["TaskEnd"]:
    updated[e["Stage ID"]].update(a["ID"] for a in e["Task Info"]["Accumulables"])
rows = []
for job in events["JobStart"]:
    query = job["Properties"].get("spark.sql.execution.id")
    for stage in (e["Stage Info"] for e in events["StageCompleted"]):
        if query and stage["Stage ID"] in job["Stage IDs"]:
            names = node_names(plans[int(query)], {})
            rows.append([int(query), job["Job ID"], stage["Stage ID"], stage["Stage Attempt ID"],
                         stage["Completion Time"] - stage["Submission Time"],
                         {names[n] for n in updated[stage["Stage ID"]] if n in names}])
rows.sort(key=lambda row: (-row[4], row[:4]))
path = Path(sys.argv[2], "sql_to_stage_information.csv")
got = list(csv.reader(path.open(newline="")))[1:] if rows else []
assert len(got) == len(rows) and path.exists() == bool(rows)
for have, want in zip(got, rows):
    nodes = {node.rpartition("(")[0] for node in have[5].split(",") if node}
    assert [*map(int, have[:5]), nodes] == want, (have, want)
