"""evstat_spark.py, but the first task dies once, after it has done all its work."""
import os
from pathlib import Path

import evstat_spark
from pyspark import TaskContext

MARK = Path(os.environ["FAILED_ONCE"])


def flaky(job, parts):
    yield from evstat_spark.map_parts(job, parts)
    if TaskContext.get().partitionId() == 0 and not MARK.exists():
        MARK.touch()
        raise RuntimeError("this task is made to fail once")


evstat_spark.main(flaky)
