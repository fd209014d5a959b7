"""Exported logs, as text."""

import io

from turnlog.logfile import audit_text


def verdict_on(text, receipts=()):
    return audit_text(io.StringIO(text.decode()), receipts)[1]
