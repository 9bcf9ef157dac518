"""The floor: a process that parses a capture and all its JSON bodies with orjson, garbage collector off."""

import gc
import os
import sys
from pathlib import Path

import orjson

if __name__ == "__main__":
    gc.disable()
    entries = orjson.loads(Path(sys.argv[1]).read_bytes())["log"]["entries"]
    contents = [entry["response"]["content"] for entry in entries]
    contents += [entry["request"]["postData"] for entry in entries if "postData" in entry["request"]]
    bodies = [orjson.loads(one["text"]) for one in contents if "json" in one["mimeType"] and one["text"]]
    os._exit(0)  # Freeing it all is no part of the floor.
