"""Python's cycle collector, set for the processes that wsddb itself starts."""

import atexit
import gc


def collect_less_often() -> None:
    """Words are made by the million and form no cycles, so looking for some is wasted time."""
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)  # else the last collection walks every loaded model
