"""Run a command, and then print its seconds and its peak megabytes on a line of their own.

Linux counts a parent's peak towards that of the program that it starts. So a study, which is
large, leaves the starting to this script, which is small.
"""

import resource
import subprocess
import sys
import time

start = time.perf_counter()
status = subprocess.run(sys.argv[1:], check=False).returncode
seconds = time.perf_counter() - start
print(f"\n{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024}", end="")
sys.exit(status)
