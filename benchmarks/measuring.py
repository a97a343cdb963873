"""Time a whole process."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

WSDDB = (sys.executable, "-P", "-m", "wsddb")


def timed(*command, output=subprocess.DEVNULL):
    """Seconds, and the peak of the megabytes that the command and its workers held together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=output)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.2)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, peak / 1e6
