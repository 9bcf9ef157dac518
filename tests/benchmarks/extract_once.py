"""Prints the CPU seconds that extracting a capture takes, without the imports."""

import sys
import time

from stateview import extract

if __name__ == "__main__":
    started = time.process_time()
    extraction = extract(sys.argv[1], no_cache=True)
    print(time.process_time() - started)
