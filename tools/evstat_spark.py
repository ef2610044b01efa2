"""evstat report, on a Spark cluster. See evstat-spark(7).

    spark-submit --archives evstat-VERSION-ARCH.tar.gz#evstat evstat_spark.py -o DIR PATH...

Python only moves bytes here: the filters do all the reading and all the arithmetic.
"""
import argparse
import contextlib
import functools
import os
import re
import subprocess
import sys
import tempfile
import uuid
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterable, Iterator, NamedTuple

from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from py4j.protocol import Py4JJavaError
from pyspark import SparkContext, SparkFiles, StorageLevel

ARCHIVE = re.compile(r"\.(zip|tar|tgz)(\.\w+)?$")
PIPELINE = '"$0"/evparse "$@" | "$0"/accumnorm ${CATALOG:+--catalog "$CATALOG"} | "$0"/stagestat'


class Job(NamedTuple):
    """What every task needs to know."""
    hadoop: dict[str, str]
    outdir: str
    catalog: str


class Part(NamedTuple):
    log: int
    uri: str
    found: bool  # in a directory, so it may be no log
    app: str = ""  # of its log's first part, for the later ones


class Mapped(NamedTuple):
    part: Part
    states: dict[str, bytes]  # compressed, by application
    messages: str
    failed: bool


def tools() -> str:
    """The unpacked archive: Spark puts it among its files, and YARN in the working folder."""
    for folder in (Path(SparkFiles.get("evstat")), Path("evstat")):
        if (folder / "bin/evstat").exists():
            return str(folder.resolve() / "bin")
    raise FileNotFoundError("no evstat programs: add --archives evstat-VERSION-ARCH.tar.gz#evstat")


class Storage:
    """Hadoop's FileSystem API, through a JVM."""

    def __init__(self, jvm: Any, settings: dict[str, str]) -> None:
        self.jvm, self.hadoop = jvm, jvm.org.apache.hadoop
        self.conf = self.hadoop.conf.Configuration()
        for name, value in settings.items():
            self.conf.set(name, value)

    def locate(self, uri: str) -> tuple[Any, Any]:
        path = self.hadoop.fs.Path(uri)
        system = path.getFileSystem(self.conf)
        system.setWriteChecksum(False)
        return system, system.makeQualified(path)

    def files(self, uri: str) -> Iterator[str]:
        system, path = self.locate(uri)
        found = system.listFiles(path, True)
        while found.hasNext():
            yield found.next().getPath().toString()

    def read_into(self, uri: str, local: str) -> None:
        system, path = self.locate(uri)
        with contextlib.closing(self.jvm.java.io.FileOutputStream(local)) as sink:
            with contextlib.closing(system.open(path)) as source:
                self.hadoop.io.IOUtils.copyBytes(source, sink, 1 << 18)

    def publish(self, local: Path, uri: str) -> None:
        """Written under another name first, so that a retried task replaces it whole."""
        system, path = self.locate(uri)
        draft = self.hadoop.fs.Path(path.getParent(), f".{path.getName()}.{uuid.uuid4().hex}")
        with contextlib.closing(system.create(draft)) as sink:
            with contextlib.closing(self.jvm.java.io.FileInputStream(str(local))) as source:
                self.hadoop.io.IOUtils.copyBytes(source, sink, 1 << 18)
        if not system.rename(draft, path) and not (self.remove(uri) and system.rename(draft, path)):
            raise OSError(f"{uri}: cannot be replaced")

    def remove(self, uri: str) -> bool:
        system, path = self.locate(uri)
        return bool(system.delete(path, False))


@contextlib.contextmanager
def executor_storage(job: Job) -> Iterator[Storage]:
    """A Python worker cannot call its executor's JVM, so each task starts a small one."""
    env = os.environ
    jars = [f"{env['SPARK_HOME']}/jars/*"] if "SPARK_HOME" in env else []
    classpath = [*jars, env.get("CLASSPATH"), env.get("SPARK_DIST_CLASSPATH"), "*",
                 f"{SparkFiles.getRootDirectory()}/*"]
    java = f"{env['JAVA_HOME']}/bin/java" if "JAVA_HOME" in env else "java"
    py4j = [str(jar) for folder in filter(None, classpath) if folder.endswith("*")
            for jar in Path(folder[:-1] or ".").glob("py4j*.jar")]
    py4j += [str(jar) for jar in Path("__spark_libs__").glob("py4j*.jar")]
    port, token, process = launch_gateway(
        jarpath=py4j[0] if py4j else "", classpath=os.pathsep.join(filter(None, classpath)),
        javaopts=["-Xmx256m"], java_path=java, die_on_exit=True, enable_auth=True, return_proc=True)
    try:
        gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token))
        yield Storage(gateway.jvm, job.hadoop)
    finally:
        process.kill()
        process.wait()


def unescape(field: str) -> str:
    return re.sub(r"\\(.)", lambda m: {"t": "\t", "n": "\n", "r": "\r"}.get(m[1], m[1]), field)


def list_logs(storage: Storage, paths: list[str],
              outdir: str) -> tuple[list[list[Part]], list[str]]:
    """Each log's parts in order, and the paths that hold none.

    evparse groups files by their names alone, so it is shown empty ones of the same names.
    """
    logs: dict[int, list[Part]] = defaultdict(list)
    missing, files = [], {}
    with tempfile.TemporaryDirectory() as mirror:
        for path in paths:
            try:
                root = storage.locate(path)[1].toString()
                found = [uri for uri in storage.files(path)
                         if root == outdir or not uri.startswith(f"{outdir}/")]
            except Py4JJavaError as error:
                print(f"evstat: {path}: {error.java_exception}", file=sys.stderr)
                found = []
            missing += [path] * (not found)
            for uri in found:
                # Files that are named one by one may be parts of one log, so they share a folder.
                top = uri.rsplit("/", 1)[0] if uri == root else root
                local = Path(mirror, f"{zlib.crc32(top.encode()):08x}", uri[len(top):].lstrip("/"))
                local.parent.mkdir(parents=True, exist_ok=True)
                local.touch()
                files[str(local)] = (uri, uri != root)
        listing = subprocess.run([f"{tools()}/evparse", "--list", mirror], stdout=subprocess.PIPE)
    for line in listing.stdout.decode().split("\n"):
        if line.startswith("logfile\t"):
            _, _, log, _, name = line.split("\t")[:5]
            logs[int(log)].append(Part(int(log), *files[unescape(name)]))
    return list(logs.values()), missing


def by_application(state: Path) -> dict[str, bytes]:
    packers: dict[bytes, Any] = defaultdict(zlib.compressobj)
    packed: dict[bytes, bytearray] = defaultdict(bytearray)
    with state.open("rb") as lines:
        for line in lines:
            if app := not line.startswith(b"#") and line.split(b"\t", 2)[1]:
                packed[app] += packers[app].compress(line)
    return {app.decode(): bytes(packed[app]) + packers[app].flush() for app in packed}


def summarise(job: Job, storage: Storage, part: Part, work: Path) -> Mapped:
    """Streams one file through the first three filters."""
    source, problem = work / "log", ""
    options = ["--name", part.uri, *(["--app", unescape(part.app)] if part.app else []),
               *(["--skip-strays"] if part.found and not part.app else [])]
    command = ["bash", "-o", "pipefail", "-c", f'{{ {PIPELINE}; }} <log >state 2>messages',
               tools(), *options]
    (work / "catalog").write_text(job.catalog)
    start = functools.partial(subprocess.Popen, command, cwd=work,
                              env={**os.environ, "CATALOG": "catalog" if job.catalog else ""})
    seekable = ARCHIVE.search(part.uri)  # an archive goes through the executor's disk
    if seekable:
        source.touch()
    else:
        os.mkfifo(source)
        pipeline = start()
    try:
        storage.read_into(part.uri, str(source))
    except Py4JJavaError as error:
        problem = f"evstat: {part.uri}: {error.java_exception}\n"
    status = (start() if seekable else pipeline).wait()
    if status not in (0, 1):  # killed, say: Spark tries the task again
        raise ChildProcessError(f"{part.uri}: the filters ended with status {status}")
    messages = (work / "messages").read_text(errors="replace")
    if "Broken pipe" in problem:  # evparse has seen enough to know that it is no log
        problem = ""
    return Mapped(part, by_application(work / "state"), problem + messages, bool(status or problem))


def map_parts(job: Job, parts: Iterable[Part]) -> Iterator[Mapped]:
    with executor_storage(job) as storage:
        for part in parts:
            with tempfile.TemporaryDirectory() as work:
                yield summarise(job, storage, part, Path(work))


def report(job: Job, storage: Storage, states: Iterable[tuple[Part, bytes]],
           work: Path) -> tuple[str, str, bool]:
    """One application's files, and its lines of applications.csv."""
    logs = defaultdict(list)
    for part, state in sorted(states):
        logs[part.log].append(state)
    (work / "states").mkdir()
    for log, pieces in logs.items():
        with (work / f"states/{log:09}").open("wb") as file:
            file.writelines(map(zlib.decompress, pieces))
    done = subprocess.run([f"{tools()}/evstat", "report", "-o", "out", "states"], cwd=work,
                          capture_output=True, text=True, errors="replace")
    schema = subprocess.check_output([f"{tools()}/csvfmt", "--schema"], text=True)
    tables = {f"{name}.csv" for name in re.findall(r"^  - name: (\w+)", schema, re.M)}
    for folder in filter(Path.is_dir, (work / "out").iterdir()):
        for written in folder.iterdir():
            storage.publish(written, f"{job.outdir}/{folder.name}/{written.name}")
        for stale in tables - {written.name for written in folder.iterdir()}:
            storage.remove(f"{job.outdir}/{folder.name}/{stale}")
    lines = (work / "out/applications.csv").read_text().partition("\n")[2]
    return lines, done.stderr, bool(done.returncode)


def reduce_applications(job: Job, groups: Iterable[tuple[str, Iterable[tuple[Part, bytes]]]]
                        ) -> Iterator[tuple[str, str, str, bool]]:
    with executor_storage(job) as storage:
        for app, states in groups:
            with tempfile.TemporaryDirectory() as work:
                yield (app, *report(job, storage, states, Path(work)))


def write_applications(job: Job, storage: Storage, lines: list[str], unreadable: list[str]) -> None:
    header = subprocess.check_output([f"{tools()}/csvfmt", "--kind", "summary"], text=True,
                                     input="done\t\t0\n")
    with tempfile.TemporaryDirectory() as work:
        listing = Path(work, "applications.csv")
        for uri in unreadable:
            cells = {"status": "unreadable", "source": '"' + uri.replace('"', '""') + '"'}
            lines.append(",".join(cells.get(name, "") for name in header.strip().split(",")) + "\n")
        listing.write_text(header + "".join(lines))
        storage.publish(listing, f"{job.outdir}/applications.csv")


def run(context: Any, options: argparse.Namespace, mapper: Any = map_parts) -> int:
    """Returns the number of logs and applications that had a fault."""
    hadoop = {e.getKey(): e.getValue() for e in context._jsc.hadoopConfiguration().iterator()}
    storage = Storage(context._jvm, hadoop)
    if options.catalog:
        subprocess.check_call([f"{tools()}/accumnorm", "--catalog", options.catalog, os.devnull])
    job = Job(hadoop, storage.locate(options.outdir)[1].toString(),
              Path(options.catalog).read_text() if options.catalog else "")
    logs, unreadable = list_logs(storage, options.paths, job.outdir)
    most_tasks = 4 * context.defaultParallelism

    def states_of(parts: list[Part]) -> Any:
        tasks = context.parallelize(parts, max(1, min(len(parts), most_tasks)))
        return tasks.mapPartitions(functools.partial(mapper, job)).persist(StorageLevel.DISK_ONLY)

    # Only a log's first part names its application, so the others wait for it.
    mapped = states_of([parts[0] for parts in logs])
    apps = dict(mapped.map(lambda m: (m.part.log, max(m.states, default=""))).collect())
    if later := [part._replace(app=apps[part.log]) for parts in logs for part in parts[1:]]:
        mapped = mapped.union(states_of(later))
    notes = mapped.map(lambda m: (m.part.uri, bool(m.states), m.messages, m.failed)).collect()
    reports = sorted(
        mapped.flatMap(lambda m: [(app, (m.part, state)) for app, state in m.states.items() if app])
        .groupByKey(max(1, min(len(logs), most_tasks)))
        .mapPartitions(functools.partial(reduce_applications, job)).collect())
    faults: int = len(unreadable) + sum(failed for *_, failed in notes + reports)
    sys.stderr.writelines(messages for _, _, messages, _ in notes + reports)
    unreadable += [uri for uri, has_states, _, failed in notes if failed and not has_states]
    if strays := [uri for uri, has_states, _, failed in notes if not (failed or has_states)]:
        print(f"evstat: passed over {len(strays)} of the files as no event log, "
              f"such as {strays[0]}",
              file=sys.stderr)
    write_applications(job, storage, [lines for _, lines, _, _ in reports], unreadable)
    return faults


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="evstat report, on a Spark cluster")
    parser.add_argument("-o", "--outdir", required=True, help="any Hadoop URI")
    parser.add_argument("--catalog", help="a file on the driver, as for accumnorm")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="logs or directories of them")
    return parser.parse_args()


def main(mapper: Any = map_parts) -> None:
    options = parse_options()
    with SparkContext(appName="evstat") as context:
        if faults := run(context, options, mapper):
            print(f"evstat: {faults} faults; see applications.csv", file=sys.stderr)


if __name__ == "__main__":
    main()
