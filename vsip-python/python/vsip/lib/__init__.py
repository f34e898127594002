"""Holds `stride_tricks` where NumPy does."""

from . import stride_tricks as stride_tricks
