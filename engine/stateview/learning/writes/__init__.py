"""Learns what each write does, and checks it against the reads that followed."""

from stateview.learning.writes.stage import learn_writes

__all__ = ["learn_writes"]
