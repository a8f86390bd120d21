"""Estimates with their intervals. Pure: no I/O."""
