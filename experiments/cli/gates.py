"""`--fail-on`: the statuses that make a command exit with 3."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import typer

from experiments.console import tell

_FAILING = {"problem": {"problem"}, "unclear": {"problem", "unclear"}}


class Gate(NamedTuple):
    status: str
    topic: str  # empty for every topic

    @classmethod
    def parse(cls, text: str) -> "Gate":
        from experiments.verdict.topics import TOPICS  # not sooner, which would slow --help
        from sim.errors import InputError, unknown

        status, has_topic, topic = text.partition(":")
        topics = [each.name for each in TOPICS]
        if status not in _FAILING:
            raise InputError(f"--fail-on: {unknown('status', status, _FAILING)}")
        if has_topic and topic not in topics:
            raise InputError(f"--fail-on: {unknown('topic', topic, topics)}")
        return cls(status, topic)

    def stops(self, topic: str, status: str) -> bool:
        return self.topic in ("", topic) and status in _FAILING[self.status]


def enforce(gates: Sequence[Gate], statuses: Iterable[tuple[str, str, str]]) -> None:
    """`statuses` has a version, a topic and its status in each row."""
    from sim.language import say

    rows = list(statuses)
    for topic in sorted({gate.topic for gate in gates} - {"", *(row[1] for row in rows)}):
        tell(say("--fail-on: these games do not judge the topic {topic}.", topic=topic))
        rows.append(("-", topic, "unclear"))
    failed = [row for row in rows if any(gate.stops(*row[1:]) for gate in gates)]
    for version, topic, status in failed:
        named = {"version": version, "topic": topic, "status": status}
        tell(say("Failed: version {version}, topic {topic}: {status}", **named))
    if failed:
        raise typer.Exit(3)
    versions = dict.fromkeys(version for version, _, _ in rows)
    tell(say("Passed. The versions checked: {versions:.300}", versions=", ".join(versions)))
