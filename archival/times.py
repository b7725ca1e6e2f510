"""Instants, as whole seconds since 1970 in UTC."""

import re
from datetime import date
from typing import Optional

EXACT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\dZ", re.ASCII)
RFC_3339 = re.compile(r"(\d{4})-(\d\d)-(\d\d)[Tt](\d\d):(\d\d):(\d\d)(?:\.\d+)?"
                      r"(?:[Zz]|([+-])(\d\d):(\d\d))", re.ASCII)
DAYS_IN_400_YEARS = 146097


def exact_time(value: object) -> Optional[int]:
    """Reads exactly YYYY-MM-DDTHH:MM:SSZ."""
    return rfc_3339(value) if isinstance(value, str) and EXACT.fullmatch(value) else None


def rfc_3339(value: object) -> Optional[int]:
    """Reads any time of RFC 3339, §5.6.

    A fraction is dropped, and a leap second counts as the second before it. Neither changes how the
    time compares with a key's window, whose ends are whole seconds and never leap seconds.
    """
    match = RFC_3339.fullmatch(value) if isinstance(value, str) else None
    if match is None:
        return None
    year, month, day, hour, minute, second = map(int, match.groups()[:6])
    sign, *zone = match.groups("0")[6:]
    zone_hour, zone_minute = map(int, zone)
    if hour > 23 or minute > 59 or second > 60 or zone_hour > 23 or zone_minute > 59:
        return None
    cycles, year = divmod(year, 400)  # The calendar repeats, and `date` lacks the year 0000.
    try:
        days = (date(400 + year, month, day) - date(2370, 1, 1)).days + cycles * DAYS_IN_400_YEARS
    except ValueError:
        return None
    offset = (zone_hour * 60 + zone_minute) * (-1 if sign == "-" else 1)
    minutes = (days * 24 + hour) * 60 + minute - offset
    if second == 60 and (minutes + 1) % (24 * 60):  # §5.7: a leap second ends a day of UTC.
        return None
    return minutes * 60 + min(second, 59)
