"""usage: cuts.py LOG COUNT. Cut at seeded offsets, a log must never crash, hang or look whole."""
import random
import subprocess
import sys
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
random.seed(len(data))
# A plain log without only its last newline is whole.
end = len(data) - data.endswith(b"}\n")
offsets = [*random.sample(range(end), int(sys.argv[2])), *range(1, 24, 2), *range(end - 24, end)]
for offset in offsets:
    done = subprocess.run(
        ["bash", "-c", 'evparse | accumnorm | stagestat | rollup; echo "${PIPESTATUS[@]}"'],
        input=data[:offset], capture_output=True, timeout=60)
    statuses = done.stdout.splitlines()[-1]
    assert statuses in (b"0 0 0 0", b"1 0 0 1"), (offset, statuses, done.stderr)
    assert b"partial" in done.stderr or statuses == b"1 0 0 1", (offset, done.stderr)
