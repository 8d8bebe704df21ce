"""The time that a listing shows."""

import os
import time

from smalpy.errors import UsageError


def listing_time() -> tuple[str, str]:
    """The time and date, as `12:00:00` and `Tue Mar  5 2024` whatever the locale."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = time.asctime(time.gmtime(int(epoch)) if epoch else time.localtime())
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"SOURCE_DATE_EPOCH must be a number of seconds, not {epoch}") from None
    return moment[11:19], moment[:11] + moment[20:]
