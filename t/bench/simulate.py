#!/usr/bin/env python3
"""Write a simulated Spark event log: the text is Spark's in shape, and every value is random."""
import argparse
import json
import random
import sys
from datetime import datetime, timezone
from typing import Any, Iterator

SQL = "org.apache.spark.sql.execution.ui.SparkListenerSQLExecution"
START = 1_700_000_000_000
EXECUTOR_METRICS = (
    "JVMHeapMemory JVMOffHeapMemory OnHeapExecutionMemory OffHeapExecutionMemory "
    "OnHeapStorageMemory OffHeapStorageMemory OnHeapUnifiedMemory OffHeapUnifiedMemory "
    "DirectPoolMemory MappedPoolMemory ProcessTreeJVMVMemory ProcessTreeJVMRSSMemory "
    "ProcessTreePythonVMemory ProcessTreePythonRSSMemory ProcessTreeOtherVMemory "
    "ProcessTreeOtherRSSMemory MinorGCCount MinorGCTime MajorGCCount MajorGCTime TotalGCTime"
).split()
INTERNAL = ["executorDeserializeTime", "executorRunTime", "executorCpuTime", "resultSize"]
PLAN_METRICS = [
    ("number of output rows", "sum"), ("peak memory", "size"), ("scan time", "timing"),
    ("time in aggregation build", "timing"), ("shuffle write time", "nsTiming"),
]


def event(name: str, members: dict[str, Any]) -> str:
    name = name if "." in name else "SparkListener" + name
    return json.dumps({"Event": name, **members}, separators=(",", ":")) + "\n"


def template(name: str, members: dict[str, Any]) -> str:
    """An event with %d wherever a value is "#", and %s wherever it is "@"."""
    return event(name, members).replace('"#"', "%d").replace('"@"', "%s")


def progress(batch: int, start: int, ms: int, rows: int) -> str:
    stamp = datetime.fromtimestamp(start / 1000, timezone.utc).isoformat(timespec="milliseconds")
    return event("org.apache.spark.sql.streaming.StreamingQueryListener$QueryProgressEvent", {
        "progress": {"id": "s", "runId": "r", "timestamp": stamp[:-6] + "Z", "batchId": batch,
                     "durationMs": {"triggerExecution": ms, "addBatch": ms},
                     "sources": [{"description": "simulated", "numInputRows": rows}]}})


def task_templates(stage: int, accumulables: list[dict[str, Any]]) -> tuple[str, str]:
    def info(finish: Any, listed: list[dict[str, Any]]) -> dict[str, Any]:
        return {
            "Task ID": "#", "Index": "#", "Attempt": 0, "Launch Time": "#", "Executor ID": "%d",
            "Host": "host-%d", "Locality": "PROCESS_LOCAL", "Speculative": False,
            "Getting Result Time": 0, "Finish Time": finish, "Failed": False, "Killed": False,
            "Accumulables": listed,
        }

    head = {"Stage ID": stage, "Stage Attempt ID": 0}
    metrics = {
        "Executor Deserialize Time": "#", "Executor Deserialize CPU Time": "#",
        "Executor Run Time": "#", "Executor CPU Time": "#", "Peak Execution Memory": 0,
        "Result Size": "#", "JVM GC Time": 0, "Result Serialization Time": 0,
        "Memory Bytes Spilled": 0, "Disk Bytes Spilled": 0,
        "Shuffle Read Metrics": {
            "Remote Blocks Fetched": 0, "Local Blocks Fetched": 0, "Fetch Wait Time": 0,
            "Remote Bytes Read": 0, "Remote Bytes Read To Disk": 0, "Local Bytes Read": 0,
            "Total Records Read": 0},
        "Shuffle Write Metrics": {
            "Shuffle Bytes Written": "#", "Shuffle Write Time": "#", "Shuffle Records Written": 1},
        "Input Metrics": {"Bytes Read": "#", "Records Read": 4096},
        "Output Metrics": {"Bytes Written": 0, "Records Written": 0}, "Updated Blocks": [],
    }
    return template("TaskStart", {**head, "Task Info": info(0, [])}), template("TaskEnd", {
        **head, "Task Type": "ShuffleMapTask", "Task End Reason": {"Reason": "Success"},
        "Task Info": info("#", accumulables),
        "Task Executor Metrics": dict.fromkeys(EXECUTOR_METRICS, 0), "Task Metrics": metrics})


class Simulation:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.random = random.Random(options.seed)
        self.now = START

    def plan_metrics(self, stage: int) -> list[dict[str, Any]]:
        first = stage * (self.options.plan_metrics + 10) + 10
        return [
            {"name": name, "accumulatorId": first + i, "metricType": kind}
            for i in range(self.options.plan_metrics)
            for name, kind in [PLAN_METRICS[i % len(PLAN_METRICS)]]]

    def accumulables(self, stage: int) -> list[dict[str, Any]]:
        def entry(number: int, name: str, form: str, **more: Any) -> dict[str, Any]:
            return {"ID": number, "Name": name, "Update": form, "Value": form,
                    "Internal": not name.startswith("gpu"), "Count Failed Values": True, **more}

        first = stage * (self.options.plan_metrics + 10)
        return [
            entry(first, "gpuTime", "00:00:%s"), entry(first + 1, "gpuMaxTaskFootprint", "%d"),
            *(entry(first + 2 + i, "internal.metrics." + n, "#") for i, n in enumerate(INTERNAL)),
            *(entry(m["accumulatorId"], m["name"], "%d", Metadata="sql")
              for m in self.plan_metrics(stage))]

    def stage(self, stage: int) -> Iterator[str]:
        count, bits = self.options.tasks, self.random.getrandbits
        info = {"Stage ID": stage, "Stage Attempt ID": 0, "Stage Name": f"simulated {stage % 7}",
                "Number of Tasks": count, "Submission Time": self.now}
        start, end = task_templates(stage, self.accumulables(stage))
        yield event("StageSubmitted", {"Stage Info": info})
        last_finish = self.now
        for index in range(count):
            executor = (index + stage * count * self.options.cluster) % self.options.executors
            ms = 20 + int(self.random.lognormvariate(5, 0.5)) % 50_000
            ms *= 50 if self.options.skew and not index else 1
            task = (stage * count + index, index, self.now, executor, executor)
            gpu, footprint = f"{ms // 2000 % 60:02}.{ms // 2 % 1000:03}", bits(31)
            cpu, size = bits(18) * ms, bits(12)
            plan = [v for i in range(self.options.plan_metrics) for v in [bits(1 + i % 24)] * 2]
            yield start % task
            yield end % (
                *task, self.now + ms, gpu, gpu, footprint, footprint, 3, 3, ms - 5, ms - 5,
                cpu, cpu, size, size, *plan, 3, bits(21), ms - 5, cpu, size, bits(20), bits(22),
                bits(26))
            last_finish = max(last_finish, self.now + ms)
            self.now += 1 + ms // 64
        self.now = last_finish if self.options.cluster else self.now
        yield event("StageCompleted", {"Stage Info": {**info, "Completion Time": self.now}})

    def query(self, query: int, stages: range) -> Iterator[str]:
        def node(name: str, metrics: list[Any], children: list[Any]) -> dict[str, Any]:
            return {"nodeName": name, "simpleString": name, "children": children,
                    "metrics": metrics}

        per_node = len(PLAN_METRICS)
        operators = [
            node(f"Operator{i // per_node}", metrics[i:i + per_node], [])
            for metrics in map(self.plan_metrics, stages) for i in range(0, len(metrics), per_node)]
        yield event(SQL + "Start", {"executionId": query, "description": f"query {query}",
                                    "sparkPlanInfo": node("Union", [], operators),
                                    "time": self.now})
        start, properties = self.now, {"spark.sql.execution.id": str(query)}
        if self.options.stream:
            properties |= {"sql.streaming.queryId": "s", "streaming.sql.batchId": str(query)}
        yield event("JobStart", {"Job ID": query, "Submission Time": self.now,
                                 "Stage IDs": list(stages), "Properties": properties})
        end = start
        for stage in stages:
            self.now = start if self.options.abreast else self.now
            yield from self.stage(stage)
            end = max(end, self.now)
        self.now = end
        yield event("JobEnd", {"Job ID": query, "Completion Time": self.now,
                               "Job Result": {"Result": "JobSucceeded"}})
        yield event(SQL + "End", {"executionId": query, "time": self.now})
        if self.options.stream:
            yield progress(query, start, self.now - start, self.random.getrandbits(12))

    def log(self) -> Iterator[str]:
        yield event("LogStart", {"Spark Version": "3.5.5"})
        yield event("ApplicationStart", {"App Name": "simulated", "App ID": self.options.app,
                                         "Timestamp": self.now})
        for executor in range(self.options.executors if self.options.cluster else 0):
            yield event("ExecutorAdded", {
                "Timestamp": self.now + executor, "Executor ID": str(executor),
                "Executor Info": {"Host": f"host-{executor}", "Total Cores": 4}})
        stages, step = range(self.options.stages), self.options.stages_in_query
        for query, first in enumerate(stages[::step]):
            yield from self.query(query, stages[first:first + step])
        yield event("ApplicationEnd", {"Timestamp": self.now})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", type=int, default=4)
    parser.add_argument("--stages-in-query", type=int, default=4)
    parser.add_argument("--tasks", type=int, default=10, help="in each stage")
    parser.add_argument("--plan-metrics", type=int, default=0, help="in each task")
    parser.add_argument("--executors", type=int, default=8)
    parser.add_argument("--cluster", action="store_true",
                        help="the executors are logged, and a stage waits for its tasks")
    parser.add_argument("--skew", action="store_true", help="each stage has one slow task")
    parser.add_argument("--abreast", action="store_true", help="a query's stages run side by side")
    parser.add_argument("--stream", action="store_true", help="each query is a batch")
    parser.add_argument("--app", default="app-20260101000000-0000")
    parser.add_argument("--seed", type=int, default=1)
    sys.stdout.writelines(Simulation(parser.parse_args()).log())


if __name__ == "__main__":
    main()
