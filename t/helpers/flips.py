"""usage: flips.py ARCHIVE COUNT. With any one bit flipped it gives the same records, or fails."""
import random
import subprocess
import sys
from pathlib import Path


def records(data):
    Path("flipped").write_bytes(data)
    done = subprocess.run(["evparse", "flipped"], capture_output=True, timeout=60)
    assert done.returncode in (0, 1), done
    return None if done.returncode else done.stdout


data = Path(sys.argv[1]).read_bytes()
sound = records(data)
assert sound
random.seed(len(data))
noticed = 0
for bit in random.sample(range(8 * len(data)), int(sys.argv[2])):
    flipped = bytearray(data)
    flipped[bit // 8] ^= 1 << bit % 8
    got = records(flipped)
    assert got in (None, sound), bit
    noticed += got is None
assert noticed > int(sys.argv[2]) // 2
