"""usage: trace.py EVENTS TRACE. Holds a trace against the log's own events."""
import json
import sys
from collections import defaultdict
from pathlib import Path

log = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
trace = json.loads(Path(sys.argv[2]).read_text())["traceEvents"]
processes = {e["pid"]: e["args"]["name"] for e in trace if e["name"] == "process_name"}
threads = {(e["pid"], e["tid"]) for e in trace if e["name"] == "thread_name"}
complete = [e for e in trace if e["ph"] == "X"]


def attempt(event):
    info, reason = event["Task Info"], event["Task End Reason"]["Reason"]
    return (info["Task ID"], event["Stage ID"], info["Launch Time"] * 1000,
            (info["Finish Time"] - info["Launch Time"]) * 1000,
            f"executor {info['Executor ID']} on {info['Host']}",
            {"Success": "ok", "TaskKilled": "killed"}.get(reason, "failed"),
            event.get("Task Metrics", {}).get("Executor CPU Time", 0) / 1e6)


tasks = [attempt(e) for e in log if e["Event"] == "SparkListenerTaskEnd"
         and e["Task End Reason"]["Reason"] != "Resubmitted"]
assert tasks and sorted(tasks) == sorted(
    (e["args"]["taskId"], e["args"]["stageId"], e["ts"], e["dur"], processes[e["pid"]],
     e["args"]["outcome"], e["args"].get("executorCPUTime", 0))
    for e in complete if e["cat"] == "task")

stages = [e["Stage Info"] for e in log if e["Event"] == "SparkListenerStageCompleted"]
times = [(s["Stage ID"], s["Submission Time"], s["Completion Time"]) for s in stages]
assert sorted(times) == sorted(
    (e["args"]["stageId"], e["ts"] // 1000, (e["ts"] + e["dur"]) // 1000)
    for e in complete if e["cat"] == "stage" and e["args"]["outcome"] != "unfinished")
for category, start in (("job", "JobStart"), ("query", "SQLExecutionStart")):
    started = sum(e["Event"].endswith(start) for e in log)
    assert started == sum(e["cat"] == category for e in complete)

# Each is on a lane that is free, and every lower lane of its kind is taken.
attempts = [e for e in complete if e["cat"] in ("task", "unfinished")]
ends = defaultdict(dict)
for e in sorted(complete, key=lambda e: (e["ts"], e["dur"], e["tid"])):
    lanes = ends[e["pid"], "task" if e["cat"] == "unfinished" else e["cat"]]
    assert (e["pid"], e["tid"]) in threads and lanes.get(e["tid"], 0) <= e["ts"], e
    assert all(end > e["ts"] for lane, end in lanes.items() if lane < e["tid"]), e
    lanes[e["tid"]] = e["ts"] + e["dur"]

counts = {e["ts"]: e["args"]["tasks"] for e in trace if e["ph"] == "C"}
assert counts == {time: sum(e["ts"] <= time < e["ts"] + e["dur"] for e in attempts)
                  for a in attempts for time in (a["ts"], a["ts"] + a["dur"])}
