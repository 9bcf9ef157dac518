"""Fills screenshots/ with a picture of each screen: `make screenshots`."""

import asyncio
import os
import tempfile
from pathlib import Path

from tests.tui.driving import NARROW, WIDE, picture
from tests.tui.scenes import SCENES, staged

FOLDER = Path(__file__).parents[2] / "screenshots"
ALSO_NARROW = ("overview-real", "plans", "console")


async def take(name, size, path):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STATEVIEW_DATA_DIR"] = scratch
        async with staged(name, size, Path(scratch)) as ui:
            path.write_text(picture(ui.app), "utf-8")
    print(path.relative_to(FOLDER.parent))


def main():
    os.environ.pop("NO_COLOR", None)
    FOLDER.mkdir(exist_ok=True)
    shots = {FOLDER / f"{name}.svg": (name, WIDE) for name in SCENES}
    shots |= {FOLDER / f"{name}-80x24.svg": (name, NARROW) for name in ALSO_NARROW}
    for path, (name, size) in shots.items():
        asyncio.run(take(name, size, path))
    for stale in set(FOLDER.glob("*.svg")) - set(shots):
        stale.unlink()


if __name__ == "__main__":
    main()
