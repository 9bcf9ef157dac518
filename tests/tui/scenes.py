"""Each screen, and the keys that lead to it. The snapshots and the screenshots are both taken of these."""

import shutil
from collections.abc import Callable
from contextlib import asynccontextmanager, chdir
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from stateview.exploring.client import Settings
from tests.support.commands import DEMO, DEMO_PROBE
from tests.support.har import FIXTURES
from tests.support.live_shop import running_shop
from tests.tui.driving import opened, still_learning


class Typed(str):
    """Text to type, as opposed to the name of a key."""


class Scene(NamedTuple):
    steps: tuple = ()
    request: dict | None = None
    theme: str | None = None
    opening: Callable = opened


def _find(text):
    return "/", Typed(text), "enter"


def _learning(size):
    return still_learning(Path(shutil.copy(DEMO, "monitor.har")), size=size)


@asynccontextmanager
async def _beside_a_shop(size):
    with running_shop() as shop, patch("stateview_tui.screens.exploring.Settings", lambda: Settings(rate=1000)):
        async with opened(shop.visited().save(Path("shop.har")), size=size, overview=True) as ui:
            yield ui


POCKETBASE = {"capture": Path("pocketbase.har.gz"), "overview": True}
VOYAGES = {"capture": Path("postgraphile.har.gz")}
DOCUMENT = Typed("{ allVoyages(first: 4, orderBy: TONNES_DESC) { nodes { cargo tonnes vesselByVesselId { ")
READ = Typed("GET /api/datasources?region=eu-west&sort=timeout&direction=desc&limit=3")
UPDATE = Typed('PATCH /api/datasources/4 {"name": "Cold metrics", "timeout": 45}')

SCENES = {
    "overview": Scene(request={"overview": True}),
    "overview-real": Scene(request=POCKETBASE),
    "overview-accepted": Scene(("A", "tab", "enter"), POCKETBASE),
    "plans-partly": Scene(("3", *_find("customers/records"), "escape"), POCKETBASE),
    "types": Scene(),
    "entities": Scene(("2", "l", "l", "l", "l", "s", "s", "j")),
    "plans": Scene(("3",)),
    "plans-light": Scene(("3", "n"), theme="stateview-light"),
    "diff-unified": Scene(("3", "d", "n", "n", "m")),
    "overrides": Scene(("3", "o")),
    "correct-type": Scene(("o",)),
    "correct-rule": Scene(("6", *_find("POST /api/datasources"), "escape", "o", Typed("rule of name"))),
    "correct-role": Scene(("5", *_find("region"), "j", "o", Typed("ignored"))),
    "correct-typing": Scene(
        (":", Typed("GET /api/health"), "down", "o", Typed("fix"), "enter", "ctrl+u", Typed('200 {"up": true}'))
    ),
    "overridden": Scene(("3", "o", "enter", "a")),
    "reasons": Scene(("4", "j")),
    "queries": Scene(("5", "j")),
    "writes": Scene(("6", *_find("POST /api/datasources"), "escape")),
    "write-contradicted": Scene(("6", "n")),
    "timeline": Scene(("7", *_find("#57"), "escape")),
    "probes": Scene(request={"probes": [DEMO_PROBE]}),
    "search": Scene(("7", "/", Typed("datasources sort"))),
    "comment": Scene(("x", "c", Typed("Ask whether ids are reused"))),
    "copy": Scene(("7", *_find("#46"), "y")),
    "console": Scene(("5", ":", READ)),
    "console-help": Scene((":",)),
    "console-completion": Scene((":", Typed("GET /api/datasources?type="), "tab")),
    "console-json": Scene((":", READ, "ctrl+t", "ctrl+o")),
    "console-compare": Scene((":", Typed("GET /api/datasources?type=loki&limit=2"), "ctrl+r", "ctrl+o")),
    "console-write": Scene(("2", "j", "j", "j", ":", UPDATE, "enter")),
    "reset-question": Scene(("3", ":", UPDATE, "enter", "escape", "o", "enter")),
    "graphql-completion": Scene(("5", ":", DOCUMENT, "tab"), VOYAGES),
    "help": Scene(("?",)),
    "palette": Scene(("ctrl+p",)),
    "exploring": Scene(("e",), POCKETBASE),
    "explored": Scene(("e", "y"), opening=_beside_a_shop),
    "first-look": Scene(opening=_learning),
    "picker": Scene(request={"demo": False}),
    "refused": Scene(request={"capture": Path("notes.har")}),
}


@asynccontextmanager
async def staged(name, size, folder):
    """Runs in a folder of its own making, so that no path of the machine is on the screen."""
    scene, captures = SCENES[name], folder / "captures"
    (captures / "older").mkdir(parents=True)
    (captures / "notes.har").write_text("These are notes, not a capture.")
    if scene.request is POCKETBASE:
        shutil.copy(FIXTURES / "casual" / "pocketbase" / "capture.har.gz", captures / POCKETBASE["capture"])
    if scene.request is VOYAGES:
        shutil.copy(FIXTURES / "dialects" / "postgraphile" / "capture.har.gz", captures / VOYAGES["capture"])
    with chdir(captures):
        async with scene.opening(size=size, **(scene.request or {})) as ui:
            ui.app.theme = scene.theme or ui.app.theme
            for step in scene.steps:
                await (ui.type(step) if isinstance(step, Typed) else ui.press(step))
            await ui.hold_still()
            yield ui
