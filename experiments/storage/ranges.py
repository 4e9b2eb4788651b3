"""Sets of game numbers, as sorted lists of inclusive (first, last) ranges."""

from collections.abc import Iterable

Ranges = list[tuple[int, int]]


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    result: Ranges = []
    for first, last in sorted(ranges):
        if result and first <= result[-1][1] + 1:
            result[-1] = (result[-1][0], max(last, result[-1][1]))
        elif first <= last:
            result.append((first, last))
    return result


def without(ranges: Ranges, removed: Ranges) -> Ranges:
    result = []
    for first, last in ranges:
        for start, end in removed:
            if start <= last and end >= first:
                result.append((first, start - 1))
                first = end + 1
        result.append((first, last))
    return merged(result)


def common(a: Ranges, b: Ranges) -> Ranges:
    return without(a, without(a, b))


def count(ranges: Ranges) -> int:
    return sum(last - first + 1 for first, last in ranges)
