"""Root cause localization in one step. Import it with metric data, not split."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .inputs import Series, change, read_cases, read_metrics


def rank_services(metrics: list[Series], start: float, duration: float) -> list[str]:
    """Squaring lets one large change count for more than many small ones."""
    scores: dict[str, float] = defaultdict(float)
    for series in metrics:
        scores[series.service] += change(series, start, duration) ** 2
    return sorted(scores, key=lambda service: (-scores[service], service))


class Algorithm:
    def __init__(self, user: str) -> None:
        self.user = user

    def run(self) -> list[dict[str, Any]]:
        metrics = read_metrics(self.user)
        rows = []
        for case in read_cases(self.user):
            best = rank_services(metrics, case["timestamp"], case["duration"])[:5]
            print(case["case"], "->", ", ".join(best))
            places = {f"top{place}": service for place, service in enumerate(best, start=1)}
            rows.append({"case": case["case"], **places})
        return rows
