import os
import subprocess
import sys
import zipfile

from tests.support.har import FIXTURES


def test_the_wheel_holds_all_that_the_demo_needs(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, FIXTURES.parent]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)

    sources = [path for root in ("engine", "tui") for path in (FIXTURES.parent / root).rglob("*.tcss")]
    assert {path.name for path in sources} == {path.name for path in site.rglob("*.tcss")}
    script = "import stateview, stateview_tui.app; stateview.extract('stateview/demo.har'); print(stateview.__file__)"
    environment = os.environ | {"PYTHONPATH": str(site)}
    ran = subprocess.run([sys.executable, "-c", script], cwd=site, env=environment, capture_output=True, text=True)
    assert ran.stdout.startswith(str(site)), ran.stderr
