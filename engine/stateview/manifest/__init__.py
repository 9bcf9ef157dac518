"""Records become tools."""

from stateview.manifest.build import build_manifest
from stateview.manifest.rules import TEMPLATE_RULE_NAMES

__all__ = ["TEMPLATE_RULE_NAMES", "build_manifest"]
