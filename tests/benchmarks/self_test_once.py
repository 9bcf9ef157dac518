"""Prints the CPU seconds of the longest self-test among a capture's routes."""

import sys
import time
from pathlib import Path

from stateview.workspace import Options, Workspace


def wait_for(workspace, tool):
    started = time.process_time()
    workspace.self_test(tool)
    return time.process_time() - started


if __name__ == "__main__":
    opened = Workspace.open(Path(sys.argv[1]), Options(no_cache=True))
    lists = [tool for tool, plan in opened.model.plans.items() if plan.shape == "list"]
    print(max((wait_for(opened, tool) for tool in lists), default=0))
