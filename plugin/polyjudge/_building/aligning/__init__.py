"""Improves a judge from labels, and measures the gain on items that it never saw."""
