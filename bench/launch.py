"""Runs a command, and writes what it used to usage.json.

A child's peak memory starts from its parent's, so this parent is a bare interpreter.
"""

import json
import os
import sys
import time

started = time.monotonic()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
usage = {
    "started": started,
    "seconds": time.monotonic() - started,
    "cpu_seconds": used.ru_utime + used.ru_stime,
    "peak_mib": used.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)),
}
with open("usage.json", "w") as file:
    json.dump(usage, file)
sys.exit(os.waitstatus_to_exitcode(status))
