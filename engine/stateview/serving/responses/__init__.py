"""Everything in a read's answer besides which entities it shows."""

from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.reads import respond_item, respond_list, respond_missing, unshaped

__all__ = ["respond_item", "respond_list", "respond_missing", "served_headers", "unshaped"]
