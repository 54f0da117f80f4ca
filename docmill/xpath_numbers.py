"""Numbers as XPath 1.0 says to write them. libxml2 uses exponents, which the standard forbids."""

import math
from decimal import Decimal


def number_text(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    return format(Decimal(repr(number + 0.0)), "f").removesuffix(".0")
