"""Print the seconds spent in opening a stored table and making every check of it."""

import sys
import time

from semtools.formats.streams.sources import Source
from semtools.formats.tables.reader import read_table

if __name__ == "__main__":
    start = time.perf_counter()
    with Source(sys.argv[1]) as source:
        table = read_table(source)
    is_symmetric = table.is_symmetric
    print(f"seconds\tsymmetric\n{time.perf_counter() - start}\t{is_symmetric}")
