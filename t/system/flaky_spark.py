"""evstat_spark.py, but a task of each phase dies once, after it has done all its work."""
import os
from pathlib import Path

import evstat_spark

MARK = os.environ["FAILED_ONCE"]


def flaky(work):
    def once(*arguments):
        yield from work(*arguments)
        mark = Path(f"{MARK}-{work.__name__}")
        if not mark.exists():
            mark.touch()
            raise RuntimeError("this task is made to fail once")
    return once


evstat_spark.main(flaky(evstat_spark.map_parts), flaky(evstat_spark.reduce_applications))
