"""Prints the seconds that extracting a capture takes, without the imports."""

import sys
import time

from stateview import extract

if __name__ == "__main__":
    started = time.perf_counter()
    extraction = extract(sys.argv[1])
    print(time.perf_counter() - started)
