"""Credentials: finding them, and putting stand-ins in their place."""

from stateview.capture.secrets.live import mask_call, mask_text

__all__ = ["mask_call", "mask_text"]
