"""How a correlation, a kappa or a count is written where space is short."""

import math

from polyjudge._stats.bootstrap import Estimate


def short_number(value: float, *, signed: bool = False) -> str:
    """Returns a value with two decimals and no zero before the point, as in `.58`."""
    if math.isnan(value):
        return "n/a"
    return format(value, "+z.2f" if signed else "z.2f").replace("0.", ".", 1)


def short_estimate(estimate: Estimate, *, signed: bool = False) -> str:
    """Returns a value with its interval if it has one, as in `.58 [.52,.63]`."""
    value = short_number(estimate.value, signed=signed)
    if math.isnan(estimate.low):
        return value
    return f"{value} [{short_number(estimate.low)},{short_number(estimate.high)}]"


def short_count(read: int, asked: int) -> str:
    """Returns how many items were read, as in `38/40`, or the one number if all were."""
    return str(read) if read == asked else f"{read}/{asked}"
