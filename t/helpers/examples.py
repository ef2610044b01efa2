"""usage: examples.py DOCUMENT [WORD]. Runs its "$ command" examples, and compares what they print.

A command goes on after a line that ends in | or a backslash. "..." stands for any lines.
One that starts with WORD is left out.
"""
import re
import subprocess
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
if sys.argv[1].endswith(".md"):
    blocks = re.findall(r"^```console\n(.*?)^```", text, re.M | re.S)
else:
    blocks = re.findall(r"^\.Bd -literal[^\n]*\n(.*?)^\.Ed", text, re.M | re.S)
    blocks = [b.replace("\\&", "").replace("\\(aq", "'").replace("\\e", "\\") for b in blocks]
examples = [e for block in blocks for e in re.split(r"^\$ ", block, flags=re.M)[1:]
            if not e.startswith(tuple(sys.argv[2:]))]
assert examples, "no examples"
wrong = 0
for example in examples:
    command, shown = re.fullmatch(r"((?:[^\n]*[|\\]\n)*[^\n]*\n)(.*)", example, re.S).groups()
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    lines = ["(?:.*\n)*" if line == "..." else r"[ \t]*" + r"[ \t]+".join(
        map(re.escape, line.split())) + r"[ \t]*\n" for line in shown.splitlines()]
    # 141 is a tool's quiet end under head.
    if done.returncode not in (0, 141) or not re.fullmatch("".join(lines), done.stdout):
        print(f"$ {command}exit {done.returncode}, and printed:\n{done.stdout[:3000]}")
        wrong += 1
sys.exit(wrong)
