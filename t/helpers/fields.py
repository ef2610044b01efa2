"""usage: fields.py PAGE SCHEMA.h RECORDS... The page numbers each kind's fields as the tools do."""
import re
import sys
from pathlib import Path

page, schema, *streams = (Path(path).read_text() for path in sys.argv[1:])
listed = {}
for section in re.split(r"^\.S[hs] ", page, flags=re.M):
    for kind in section.partition("\n")[0].split(", "):
        listed[kind] = re.findall(r"^\.It (\d+) Ta (\w+)", section, re.M)
written = {line[1:].split("\t")[0]: line.split("\t")[2:]
           for stream in streams for line in stream.splitlines() if line.startswith("#")}
kinds = re.findall(r'X\(\w+, "(\w+)"', schema)
assert len(kinds) > 20 and sorted(kinds) == sorted(written), set(kinds) ^ set(written)
for kind, names in written.items():
    assert listed[kind] == [(str(n), name) for n, name in enumerate(names, 3)], (kind, names)
