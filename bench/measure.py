"""measure.py REPORT COMMAND: run a bash command line, and write its seconds and peak megabytes.

A child starts out with its parent's peak memory, so the parent must be as small as this.
"""

import os
import signal
import sys
import time

start = time.perf_counter()
child = os.posix_spawnp(
    "bash",
    ["bash", "-e", "-o", "pipefail", "-c", sys.argv[2]],
    os.environ,
    setsigdef=[signal.SIGPIPE],
)
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - start
with open(sys.argv[1], "w") as report:
    print(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), file=report)
sys.exit(bool(status))
