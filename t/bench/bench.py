#!/usr/bin/env python3
"""Time evstat on several shapes of input, and each of its tools. usage: bench.py BUILD [PART...]

A PART is shapes, pieces, jq or growth; see evstat(7). The logs, some 8 GB, are made once and kept
in BUILD/bench. DuckDB is $DUCKDB, or on PATH.
"""
import os
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = 5
PIECES = 16
SIMULATE = f"'{sys.executable}' '{HERE}/simulate.py'"
BATCHES = "--stages-in-query 1 --tasks 4 --plan-metrics 3 --executors 4"
SMALL = next((HERE.parent / "data/spark35-sql-zstd").glob("local-*"))
# Each command makes a file or a folder named "new", perhaps from those before it.
LOGS = {
    "gpu": f"{SIMULATE} --stages 1000 --tasks 340 >new",
    "dense": f"{SIMULATE} --stages 400 --tasks 100 --plan-metrics 160 >new",
    "gpu.zst": "zstd -1 <gpu >new",
    "parts": "mkdir new && split -n l/8 -d --filter 'gzip >$FILE.gz' gpu new/eventlog-2026-01-01--",
    "batches": f"{SIMULATE} --stages 20000 {BATCHES} >new",
    "small": f"zstd -dc '{SMALL}' >new",
    "fleet": f"mkdir new && for i in $(seq 1000); do sed s/{SMALL.stem}/app-$i/ small >new/$i; "
             "done",
    **{f"own-names{suffix}": f"mkdir new && for i in $(seq {logs}); do "
                             f'sed "s/{SMALL.stem}/app-$i/; s/number of output rows/rows of $i/g" '
                             "small >new/$i; done"
       for suffix, logs in [("", 400), ("-x10", 4000)]},
    "base": f"{SIMULATE} --stages 100 --tasks 340 >new",
    "tasks-x10": f"{SIMULATE} --stages 100 --tasks 3400 >new",
    "few-batches": f"{SIMULATE} --stages 2000 {BATCHES} >new",
    "stream": f"{SIMULATE} --stream --stages 10000 {BATCHES} >new",
    "stream-x10": f"{SIMULATE} --stream --stages 100000 {BATCHES} >new",
    **{name + suffix: f"{SIMULATE} --cluster {options.replace('N', zero)} >new"
       for suffix, zero in [("", ""), ("-x10", "0")] for name, options in {
           "skewed": "--executors 300N --stages 300N --stages-in-query 1 --tasks 4 --skew",
           "abreast": "--executors 100N --stages 800N --stages-in-query 400N --tasks 1 --abreast",
           "wide-plan": "--stages 100N --stages-in-query 100N --tasks 40 --plan-metrics 50",
       }.items()},
}
FRONT = ['evparse "$LOG"', "accumnorm", "stagestat"]
PIPELINE = " | ".join([*FRONT, "rollup --by all", 'csvfmt --outdir "$OUT"'])
STAGES = " | ".join([*FRONT, "rollup --by stage", 'csvfmt >"$OUT/stages.csv"'])
REPORT = 'evstat report -j "$(nproc)" -o "$OUT" "$LOG"'
SHAPES = {
    "gpu": ("gpu", PIPELINE), "dense": ("dense", PIPELINE), "zstd": ("gpu.zst", PIPELINE),
    "gzip": ("parts", REPORT), "batches": ("batches", PIPELINE),
    "summary": ("batches", 'evstat "$LOG"'), "fleet": ("fleet", PIPELINE),
    "reports": ("fleet", REPORT),
    **{f"{log}-stages": (log, STAGES) for log in ("gpu", "batches", "fleet")},
}


def seconds(command: str, log: str = "") -> float:
    with tempfile.TemporaryDirectory(dir=".") as out:
        start = time.perf_counter()
        subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True,
                       stdout=subprocess.DEVNULL, env={**os.environ, "LOG": log, "OUT": out})
        return time.perf_counter() - start


def alternating(commands: list[str], log: str) -> list[list[float]]:
    """The times of each round, after one that warms the cache."""
    return [[seconds(command, log) for command in commands] for _ in range(RUNS + 1)][1:]


def compare_shapes() -> None:
    duckdb = shutil.which(os.environ.get("DUCKDB", "duckdb"))
    peer = f"[ ! -d $LOG ] || LOG=$LOG/*; '{duckdb}' -csv -f '{HERE}/peer.sql'"
    for name, (log, command) in SHAPES.items():
        rounds = alternating([command, peer] if duckdb else [command], log)
        seconds(f'command time -o peak -f %M bash -c {shlex.quote(command)}', log)
        ours, *theirs = map(statistics.median, zip(*rounds))
        size = sum(f.stat().st_size for f in [*Path(log).glob("*")] or [Path(log)])
        against = "DuckDB is not installed"
        if theirs:
            ratio = statistics.median(times[1] / times[0] for times in rounds)
            against = f"DuckDB {theirs[0]:.2f} s, {int(ratio * 100) / 100:.2f} times ours"
        print(f"{name} ({size / 1e6:.0f} MB): {ours:.2f} s, "
              f"{int(Path('peak').read_text()) * 1024 / 1e6:.0f} MB; {against}", flush=True)
    one = statistics.median(seconds(PIPELINE, "small") for _ in range(51))
    print(f"one log of the fleet: {one * 1e3:.1f} ms")
    seconds("evstat report --update -j 2 -o kept fleet")
    again = statistics.median(seconds("evstat report --update -o kept fleet") for _ in range(RUNS))
    print(f"report --update of the fleet, with nothing new: {again:.2f} s")


def costs(log: str) -> dict[str, tuple[float, float]]:
    """Each tool's CPU seconds and peak MB. The first three run as a pipeline."""
    back = ["rollup --by all state >rows", 'csvfmt --outdir "$OUT" rows', "statview --html rows",
            'evstat report -o "$OUT/all" "$LOG"' if Path(log).is_dir() else "statdiff state state"]
    timed = {tool.split()[0]: f"command time -o time-{tool.split()[0]} -f '%U %S %M' {tool}"
             for tool in FRONT + back}
    commands = list(timed.values())
    seconds("; ".join([" | ".join(commands[:3]) + " >state", *commands[3:]]), log)
    read = {tool: [*map(float, Path(f"time-{tool}").read_text().split())] for tool in timed}
    return {tool: (user + system, kib * 1024 / 1e6) for tool, (user, system, kib) in read.items()}


def wall_and_cpu(command: str, log: str) -> tuple[float, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = seconds(command, log)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def on_one_core(command: str, log: str) -> tuple[float, float]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    times = wall_and_cpu(command, log)
    os.sched_setaffinity(0, cores)
    return times


def time_pieces(log: str) -> list[float]:
    """Runs each piece's chain by itself, as it would run with a core of its own."""
    one, one_cpu = on_one_core('evstat -j 1 "$LOG"', log)
    chains = [on_one_core(f'evparse --app app-1 --piece {n}/{PIECES} "$LOG" | accumnorm | '
                          f"stagestat >piece-{n:02}", log) for n in range(1, PIECES + 1)]
    tail, tail_cpu = wall_and_cpu("rollup --by overview piece-* | statview", log)
    slowest = max(wall for wall, _ in chains)
    return [one, slowest, tail, 100 * (slowest + tail) / one,
            100 * ((sum(cpu for _, cpu in chains) + tail_cpu) / one_cpu - 1),
            100 * (wall_and_cpu(f'evstat -j {PIECES} "$LOG"', log)[1] / one_cpu - 1)]


def compare_pieces() -> None:
    for log in "gpu", "dense", "batches":
        rounds = [time_pieces(log) for _ in range(RUNS + 1)][1:]
        print("{}: one core {:.2f} s; slowest piece {:.2f} s; tail {:.2f} s; together {:.0f}%; "
              "CPU {:+.0f}%, and {:+.0f}% with all the pieces at once".format(
                  log, *map(statistics.median, zip(*rounds))), flush=True)


def compare_jq() -> None:
    programs = ['.["Task Info"].Host != "x"', "length > 0"]
    for log in "gpu", "dense":
        rounds = alternating(['evparse "$LOG"', *(f"evparse --where '{program}' \"$LOG\""
                                                  for program in programs)], log)
        print(f"{log}: " + "; ".join(
            f"--where '{program}' takes {statistics.median(r[n] / r[0] for r in rounds):.1f} "
            "times as long" for n, program in enumerate(programs, 1)), flush=True)


def show_growth() -> None:
    for title, log in [("100 stages of 340 tasks", "base"), ("ten times the tasks", "tasks-x10"),
                       ("ten times the stages", "gpu"), ("2,000 batches", "few-batches"),
                       ("20,000 batches", "batches"), ("dense", "dense"),
                       ("a stream of 10,000 batches", "stream"),
                       ("a stream of 100,000 batches", "stream-x10"),
                       ("300 executors and as many skewed queries", "skewed"),
                       ("ten times both", "skewed-x10"),
                       ("400 stages side by side on 100 executors", "abreast"),
                       ("ten times both", "abreast-x10"),
                       ("a query of 100 stages and 1,000 operators", "wide-plan"),
                       ("ten times both", "wide-plan-x10"),
                       ("400 logs, each with a metric of its own", "own-names"),
                       ("ten times the logs", "own-names-x10")]:
        costs(log)  # into the page cache
        cells = [f"{tool} {cpu:.2f} s {mb:.0f} MB" for tool, (cpu, mb) in costs(log).items()]
        print(f"{title}: " + "; ".join(cells), flush=True)


def main() -> None:
    parts = {"shapes": compare_shapes, "pieces": compare_pieces, "jq": compare_jq,
             "growth": show_growth}
    build = Path(sys.argv[1]).resolve()
    os.environ["PATH"] = f"{build}/bin:{os.environ['PATH']}"
    (build / "bench").mkdir(exist_ok=True)
    os.chdir(build / "bench")
    for name, command in LOGS.items():
        if not Path(name).exists():
            seconds(f"rm -rf new && {command} && mv new {name}")
    for part in sys.argv[2:] or parts:
        parts[part]()


if __name__ == "__main__":
    main()
