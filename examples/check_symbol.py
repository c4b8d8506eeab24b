"""Computes the check symbol of a code, the `?` of its format, without asking the database.

Take the symbols that stand for `#` and `*`, from left to right. Replace each by its position in the
alphabet, counting from 0, and pass that list as `values`. The result is the position of the check
symbol. This arithmetic never changes.

If you port it, note that Python's `%` gives no negative result here, unlike `%` in C or JavaScript.
"""

POLYNOMIALS = {4: 7, 8: 11, 16: 19, 32: 37, 64: 67}


def check_32(values: list[int]) -> int:
    """For an alphabet of 32 symbols, such as `crockford` and `unambiguous`."""
    total = 0
    for value in values:
        total = 2 * (total ^ value)
        if total >= 32:
            total ^= 37
    return total


def check(values: list[int], size: int) -> int:
    """For an alphabet of any size."""
    if size % 4 == 2:  # ten digits and base62: Gumm's dihedral scheme
        half, sign, total = size // 2, 1, 0
        for i, value in enumerate(values):
            if value >= half:
                total, sign = total + sign * value, -sign
            else:
                total += sign * (half - 1 - value if (len(values) - i) % 2 else value)
        return -sign * total % half + (half if sign < 0 else 0)

    field = size & -size  # the power of two in the size; the rest is odd
    odd, low, high = size // field, 0, 0
    for value in values:
        low = 2 * (low ^ value % field)
        if low >= field:
            low ^= POLYNOMIALS[field]
        high = 2 * (high + value // field) % odd
    return -high % odd * field + low
