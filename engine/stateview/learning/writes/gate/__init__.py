"""Plays the timeline through serving, and holds each write to the reads that followed it."""
