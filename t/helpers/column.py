"""usage: column.py FILE.csv NAME,... Those columns of each line, joined by commas."""
import csv
import sys

for row in csv.DictReader(open(sys.argv[1], newline="")):
    print(*(row[name] for name in sys.argv[2].split(",")), sep=",")
