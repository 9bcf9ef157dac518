"""Writes the folder that `agent-env run` takes."""

from __future__ import annotations

import base64
import inspect
import os
import re
import shlex
import shutil
import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from importlib import metadata, resources
from pathlib import Path
from typing import Final

import msgspec

from stateview.basis.errors import InputError
from stateview.review.files import describe_failure
from stateview.values.exact import JsonObject, dumps
from stateview.workspace import Options, Workspace, verifier
from stateview.workspace.tasks import SMOKE_TASK, TaskFile

_AGENT: Final = "claude-code"
_PORT: Final = 18765
_PACKAGES: Final = ("stateview", "stateview_tui")
_DOCKERFILE: Final = """\
FROM python:3.11-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN chmod -R a+rX . && useradd --create-home stand-in && mkdir /data && chown stand-in /data
USER stand-in
EXPOSE {port}
CMD ["sh", "start.sh"]
"""
_START: Final = """\
#!/bin/sh
# AgentEnv reaches the server by the environment's name, and puts the files that it loads in /data.
cd "$(dirname "$0")" || exit 1
exec python -m stateview_tui mcp capture.har --state state.json {flags}\\
    --host "${{MCP_HOST:-0.0.0.0}}" --port "${{MCP_PORT:-{port}}}" \\
    --name "${{ENVIRONMENT_NAME:-{name}}}" --allow-host "${{ENVIRONMENT_NAME:-{name}}}" --allow-data /data
"""
_README: Final = """\
An offline stand-in for {name}, made by stateview from a recording.

Run it with `agent-env run` and this folder. It needs Docker. `tasks/{smoke}.json` deploys the environment and checks
its state. Any other task prompts the agent `{agent}`; change `a2a_agent_id` for another. A task's verifier, in
`artifacts/`, passes when the state differs from `envs/{name}/state.json` by the expected changes, and by no others.
"""
_VERIFY: Final = """

NAME = {name!r}
EXPECTED = {expected!r}
INITIAL = {initial!r}


async def verify(mcp_url: str) -> list[Members]:
    return await verify_task(mcp_url, NAME, EXPECTED, INITIAL)
"""


def environment_name(capture_name: str) -> str:
    """It becomes a host name beside the framework's own services, so it gets an ending that none of those has."""
    stem = re.sub(r"[^a-z0-9]+", "-", capture_name.lower().partition(".")[0])[:40].strip("-")
    return f"{stem or 'capture'}-stand-in"


def write_bundle(workspace: Workspace, folder: Path, tasks: Mapping[str, TaskFile]) -> None:
    """It is built beside the folder, and moved there whole."""
    if os.path.lexists(folder):
        raise InputError(f"{folder} exists, and a bundle never overwrites anything. Name a new folder.")
    try:
        with tempfile.TemporaryDirectory(dir=folder.absolute().parent, prefix=f".{folder.name}.") as scratch:
            _fill(workspace, Path(scratch, "bundle"), tasks)
            Path(scratch, "bundle").rename(folder)
    except OSError as error:
        raise InputError(f"The bundle cannot be written to {folder}: {describe_failure(error)}.") from None


def _fill(workspace: Workspace, root: Path, tasks: Mapping[str, TaskFile]) -> None:
    name = environment_name(workspace.model.capture.name)
    home = root / "envs" / name
    home.mkdir(parents=True)
    options = replace(workspace.options, also=(), review=None, show_secrets=False)
    # The state comes from the export, so that it is masked and fits the capture that it will be loaded on.
    state = Workspace.open(workspace.export(home / "capture.har").har, options).dump_state()
    (home / "state.json").write_bytes(state)
    for package in _PACKAGES:
        unneeded = shutil.ignore_patterns("__pycache__", "*.har")
        shutil.copytree(str(resources.files(package)), home / package, ignore=unneeded)
    initial = base64.b64encode(zlib.compress(state)).decode()
    files = {
        root / "README.md": _README.format(name=name, smoke=SMOKE_TASK, agent=_AGENT),
        home / "env.toml": f'environment_name = "{name}"\n',
        home / "Dockerfile": _DOCKERFILE.format(port=_PORT),
        home / "start.sh": _START.format(name=name, port=_PORT, flags="".join(f"{flag} " for flag in _flags(options))),
        home / "requirements.txt": "".join(f"{line}\n" for line in _requirements()),
    }
    every: dict[str, TaskFile | None] = {SMOKE_TASK: None, **tasks}
    for task_name, task in every.items():
        expected = msgspec.json.encode(task.expected if task else {}).decode()
        source = inspect.getsource(verifier) + _VERIFY.format(name=name, expected=expected, initial=initial)
        files[root / "artifacts" / f"verify-{task_name}" / "verify.py"] = source
        files[root / "tasks" / f"{task_name}.json"] = dumps(_steps(name, task_name, task), indent=True).decode() + "\n"
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())


def _steps(name: str, task_name: str, task: TaskFile | None) -> list[JsonObject]:
    steps: list[JsonObject] = [{"id": "env", "type": "deploy_env", "env_id": name}]
    if task:
        steps.append({"id": "agent", "type": "deploy_agent", "a2a_agent_id": _AGENT, "env_ids": [name]})
        steps.append({"id": "prompt", "type": "prompt_agent", "prompt": task.prompt})
    judged = {"env_id": name, "file_artifact_id": f"verify-{task_name}", "verifier_id": task_name}
    return [*steps, {"id": "verify", "type": "env_outcome_verifier", **judged}]


def _flags(options: Options) -> list[str]:
    valued = [("--origin", options.origin), ("--max-body", options.max_body), ("--budget", options.budget)]
    valued += [("--template-rule", rule) for rule in options.template_rules or ()]
    return ["--strict"] * options.strict + [f"{flag} {shlex.quote(str(value))}" for flag, value in valued if value]


def _requirements() -> list[str]:
    """stateview's own, with those of its extra `mcp`."""
    listed = (line.partition("extra == ") for line in metadata.requires("stateview") or ())
    return [line.rstrip("; ") for line, _, extra in listed if extra.strip("'\"") in ("", "mcp")]
