"""usage: accounts.py EVENTS RECORDS. rollup's time accounts, against a count of every instant."""
import json
import sys
from collections import Counter, defaultdict
from fractions import Fraction

events = defaultdict(list)
for line in open(sys.argv[1]):
    event = json.loads(line)
    events[event["Event"].removeprefix("SparkListener")].append(event)
start, end = (events[f"Application{which}"][0]["Timestamp"] for which in ("Start", "End"))
removed = {e["Executor ID"]: e["Timestamp"] for e in reversed(events["ExecutorRemoved"])}
completed = {(e["Stage Info"]["Stage ID"], e["Stage Info"].get("Stage Attempt ID", 0)):
             e["Stage Info"].get("Completion Time", end) for e in events["StageCompleted"]}
job_ends = {e["Job ID"]: e["Completion Time"] for e in events["JobEnd"]}
settings = dict(*(e["Spark Properties"] for e in events["EnvironmentUpdate"]))
cpus = int(settings.get("spark.task.cpus", 1))

tasks = {}
for e in events["TaskStart"] + events["TaskEnd"]:
    info = e["Task Info"]
    if e.get("Task End Reason", {}).get("Reason") != "Resubmitted":
        cut_off = min(completed.get((e["Stage ID"], e.get("Stage Attempt ID", 0)), end),
                      removed.get(info["Executor ID"], end), end)
        finish = info["Finish Time"] if "Task End Reason" in e else cut_off
        tasks[info["Task ID"]] = (e["Stage ID"], info["Launch Time"], finish)

steps = defaultdict(Counter, {start: Counter(), end: Counter()})


def present(what, since, until, amount=1):
    since, until = (min(max(time, start), end) for time in (since, max(since, until)))
    steps[since][what] += amount
    steps[until][what] -= amount


for stage, launch, finish in tasks.values():
    present(stage, launch, finish)
for e in events["JobStart"]:
    present("jobs", e["Submission Time"], job_ends.get(e["Job ID"], end))
for e in events["ExecutorAdded"]:
    present("cores", e["Timestamp"], removed.get(e["Executor ID"], end),
            e["Executor Info"]["Total Cores"])
first = min([e["Submission Time"] for e in events["JobStart"]] + [t[1] for t in tasks.values()])

want, wall, idle, now = Counter(), Counter(), Counter(), Counter()
times = sorted(steps)
for since, until in zip(times, times[1:]):
    now.update(steps[since])
    running = {stage: n for stage, n in now.items() if isinstance(stage, int) and n}
    count, ms = sum(running.values()), until - since
    want["startupTime" if since < first else "workingTime" if count
         else "waitingTime" if now["jobs"] else "driverTime"] += ms
    want["coreTimeHeld"] += now["cores"] * ms
    for stage, n in running.items():
        wall[stage] += Fraction(ms * n, count)
        idle[stage] += Fraction(ms * n, count) * max(now["cores"] - count * cpus, 0)
want["span"] = end - start
want["coreTimeUsed"] = cpus * sum(max(finish - launch, 0) for _, launch, finish in tasks.values())

names, records = {}, defaultdict(list)
for line in open(sys.argv[2]):
    fields = line.rstrip("\n").split("\t")
    if line[0] == "#":
        names[fields[0][1:]] = fields
    else:
        records[fields[0]].append(dict(zip(names[fields[0]], fields)))
[summary] = records["summary"]
stages = {int(g["id"]): g for g in records["group"] if g["level"] == "stage"}
slack = Fraction(want["span"], 200)
parts = ["startupTime", "workingTime", "waitingTime", "driverTime"]

for column in ["span", "startupTime", "coreTimeHeld", "coreTimeUsed"]:
    assert int(summary[column]) == want[column], (column, summary[column], want[column])
for column in parts:
    assert abs(int(summary[column]) - want[column]) <= slack, (column, summary, want)
assert sum(int(summary[column]) for column in parts) == want["span"]
assert sum(int(g["wallShare"]) for g in stages.values()) == int(summary["workingTime"])
assert wall
for stage, ms in wall.items():
    assert abs(int(stages[stage]["wallShare"]) - ms) <= slack, (stages[stage], float(ms))
    assert abs(int(stages[stage]["idleCoreTime"]) - idle[stage]) <= slack * int(
        summary["peakCores"]), (stages[stage], float(idle[stage]))
