"""The names of tools."""

from __future__ import annotations

import re
from typing import Final

from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tree import unused
from stateview.manifest.words import API_WORDS, is_version

_LONGEST: Final = 60


def tool_name(method: str, template: Template, used: set[str]) -> str:
    """`GET /api/v1/dashboards/uid/{uid}` is `get_dashboards_by_uid`."""
    parts = [method]
    for own, following in zip(template.segments, (*template.segments[1:], None), strict=False):
        if isinstance(own, Parameter):
            parts += [own.prefix, own.suffix.removesuffix(".json")]
        elif own not in API_WORDS and not is_version(own) and not (own == "uid" and isinstance(following, Parameter)):
            parts.append(own)
    if template.parameters:
        parts += ["by", *template.parameters]
    name = re.sub(r"[^a-z0-9]+", "_", "_".join(parts).lower())[:_LONGEST].strip("_")
    return unused(name, used, _LONGEST)
