#!/usr/bin/env python3
"""Time the pipeline and each tool on simulated logs. usage: bench.py BUILD; see evstat(7).

The logs, some 3 GB, are made once and kept in BUILD/bench. DuckDB is $DUCKDB, or on PATH.
"""
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = 5
LOGS = {
    "gpu": "--stages 1000 --tasks 340",
    "dense": "--stages 400 --tasks 100 --plan-metrics 160",
    "small": "--stages 8 --tasks 19",
    "base": "--stages 100 --tasks 340",
    "tasks-x10": "--stages 100 --tasks 3400",
}
TOOLS = ["evparse", "accumnorm", "stagestat", "rollup --by all", "csvfmt --outdir out"]
PER_EXECUTOR = [*TOOLS[:2], "stagestat --per executor", "rollup --by all,executor,host", TOOLS[4]]


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def pipeline(log: str, tools: list[str]) -> str:
    return " | ".join([f"{tools[0]} {log}", *tools[1:]])


def make(name: str, command: str) -> None:
    if not Path(name).exists():
        seconds(f"{command} > part && mv part {name}")


def compare(log: str, floor: str) -> None:
    """Medians over alternating runs, after one that warms the cache."""
    duckdb = shutil.which(os.environ.get("DUCKDB", "duckdb"))
    commands = [pipeline(log, TOOLS), f"{floor} {log}"]
    commands += [f"LOG={log} '{duckdb}' -csv -f '{HERE}/peer.sql'"] * bool(duckdb)
    runs = [[seconds(command) for command in commands] for _ in range(RUNS + 1)][1:]
    ours, reading, *peer = map(statistics.median, zip(*runs))
    against = "DuckDB is not installed"
    if peer:
        ratio = statistics.median(run[2] / run[0] for run in runs)
        against = f"DuckDB {peer[0]:.2f} s, {int(ratio * 100) / 100:.2f} times ours"
    print(f"{log} ({Path(log).stat().st_size / 1e6:.0f} MB): {ours:.2f} s; "
          f"{floor} {reading:.2f} s; {against}")


def profile(title: str, log: str, tools: list[str]) -> None:
    """Each tool's CPU time and peak memory, inside the running pipeline."""
    seconds(f"wc -l {log}")  # into the page cache
    timed = [f"command time -o time-{i} -f '%U %S %M' {tool}" for i, tool in enumerate(tools)]
    cells = [f"{seconds(pipeline(log, timed)):.2f} s"]
    for i, tool in enumerate(tools):
        user, system, kib = map(float, Path(f"time-{i}").read_text().split())
        cells.append(f"{tool.split()[0]} {user + system:.2f} s {kib * 1024 / 1e6:.0f} MB")
    print(f"  {title}: " + "; ".join(cells))


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    os.environ["PATH"] = f"{build}/bin:{os.environ['PATH']}"
    (build / "bench").mkdir(exist_ok=True)
    os.chdir(build / "bench")
    for name, options in LOGS.items():
        make(name, f"'{sys.executable}' '{HERE}/simulate.py' {options}")
    make("gpu.zst", "zstd -1 < gpu")
    for log, floor in [("gpu", "wc -l"), ("dense", "wc -l"), ("gpu.zst", "zstd -tq")]:
        compare(log, floor)
        profile("each tool", log, TOOLS)
        profile("--per executor", log, PER_EXECUTOR)
    print("growth:")
    profile("100 stages of 340 tasks", "base", TOOLS)
    profile("ten times the tasks", "tasks-x10", TOOLS)
    profile("ten times the stages", "gpu", TOOLS)
    small = statistics.median(seconds(pipeline("small", TOOLS)) for _ in range(51))
    shell = statistics.median(seconds(":") for _ in range(51))
    print(f"small ({Path('small').stat().st_size / 1e3:.0f} KB): {small * 1e3:.1f} ms, "
          f"of which starting bash is {shell * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
