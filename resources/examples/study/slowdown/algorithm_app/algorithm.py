"""Blames the service whose spans slowed down the most during a fault."""

import csv
import json
import os
import statistics
from collections import defaultdict
from pathlib import Path

BASELINE_SECONDS = 30


class Algorithm:
    def __init__(self, user):
        data = Path("algorithm_app/experiment", user, "origin_data")
        self.cases = json.loads((data / "cases.json").read_text())
        with (data / "trace/trace.csv").open(newline="", encoding="utf-8") as file:
            self.spans = list(csv.DictReader(file))
        params = json.loads(os.environ["ARENA_PARAMS"])
        self.statistic = getattr(statistics, params["statistic"])

    def run(self):
        answers = []
        for case in self.cases:
            start = case["timestamp"]
            before = self.typical_durations(start - BASELINE_SECONDS, start)
            during = self.typical_durations(start, start + case["duration"])
            growth = {name: during[name] / before[name] for name in during if before.get(name)}
            suspects = sorted(growth, key=growth.get, reverse=True)[:5]
            places = {f"top{place}": name for place, name in enumerate(suspects, start=1)}
            answers.append({"case": case["case"], **places})
        return answers

    def typical_durations(self, start, end):
        """For each service. `start` and `end` are seconds, and a span's times are microseconds."""
        durations = defaultdict(list)
        for span in self.spans:
            if start <= float(span["timestamp"]) / 1e6 < end:
                service = span["cmdb_id"].rsplit("-", 1)[0]  # cartservice-0 gives cartservice
                durations[service].append(float(span["duration"]))
        return {service: self.statistic(values) for service, values in durations.items()}
