"""usage: same_reports.py A B. Two folders of reports are equal but for where their logs were."""
import csv
import re
import sys
from pathlib import Path


def contents(folder):
    sources = [row["source"] for row in csv.DictReader(open(folder / "applications.csv"))]
    places = {re.sub(r"[^/]*$", "", source) for source in sources} - {""}
    place = re.compile("|".join(map(re.escape, sorted(places, key=len, reverse=True))))
    files = {}
    for path in folder.rglob("[!.]*.*"):
        if path.is_file():
            text = re.sub(r"<!-- evstat \w+ -->", "", place.sub("", path.read_text()))
            # These go by the order of the sources, and of the parts in a zip.
            any_order = path.name in ("applications.csv", "state.tsv")
            files[path.relative_to(folder)] = sorted(text.splitlines()) if any_order else text
    return files


first, second = (contents(Path(name)) for name in sys.argv[1:])
assert len(first) > 5, "there are no reports"
unlike = sorted(str(name) for name in {*first, *second} if first.get(name) != second.get(name))
sys.exit(f"these differ: {unlike}" if unlike else None)
