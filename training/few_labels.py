"""What takes the place of held-out data where a tenth of the labels would choose by chance."""

from collections.abc import Sequence

from ..corpora import Record
from .labels import share_with_events

_FEW_LABELS = 500
# People label mostly events, and then read text like ACE's or CASIE's, in which about this share has none.
_NO_EVENT_SHARE_IN_USE = 0.6


def has_few_labels(records: Sequence[Record]) -> bool:
    return sum(len({event["type"] for event in record["events"]}) for record in records) < _FEW_LABELS


def threshold_for_mix(records: Sequence[Record]) -> float:
    """Even odds, raised by as much as events are commoner in these records than in use."""
    odds = max(1, share_with_events(records) / (1 - _NO_EVENT_SHARE_IN_USE))
    return round(odds / (1 + odds), 2)
