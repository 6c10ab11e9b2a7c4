"""Canvas names a group's file for the group, but with the id of one member."""

from collections import defaultdict

from rlcourse.commands.grade.intake.roster import Member, Roster
from rlcourse.commands.grade.results.arrivals import Arrival
from rlcourse.commands.grade.results.decisions import YesNo, in_force
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.names import as_key
from rlcourse.commands.grade.results.people import People
from rlcourse.commands.grade.results.questions import OpenQuestion, option


class CanvasGroups:
    """A list of groups holds for the assignments that it was given with."""

    def __init__(self, ledger: Ledger, people: People, downloads: list[list[Arrival]]) -> None:
        self._people, self._answers = people, in_force(ledger, YesNo)
        self._groups: dict[tuple[tuple[str, ...], str], list[Member]] = {}
        """Under the assignments and a student's id, since two sections may have one group name."""
        collected = {download[0].number: download[0].collected for download in downloads}
        for roster in (one for one in ledger.all(Roster) if one.system == "canvas groups"):
            groups = defaultdict(list)
            for member in roster.members:
                groups[member.group, member.group_id].append(member)
            for number in collected.keys() & roster.given_with:
                for group in groups.values():
                    self._groups |= {(collected[number], one.number): group for one in group}

    def members(self, arrival: Arrival) -> list[Member]:
        sender = arrival.submission.sender
        group = self._groups.get((arrival.collected, sender.number), [])
        is_named = group and group[0].group and as_key(group[0].group) == as_key(sender.name)
        return group if is_named else []

    def ask_for_list(self, download: list[Arrival]) -> None:
        """Hold a download's files if most are not named for the student whose id they have."""
        unlike = [one for one in download if self._may_be_a_groups(one)]
        if len(unlike) <= len(download) / 2:
            return
        words = "No: each is the work of one student"
        option_no = option(words, *dict.fromkeys(YesNo(_key(one), True, words) for one in unlike))
        evidence = (
            f"{unlike[0].submission.described} is not named for the student whose id it has.",
            "If it is, grade it again with Canvas's list of these groups as a second class list.",
        )
        text = f"Is {unlike[0].submission.place} group work?"
        question = OpenQuestion("names", text, (option_no,), False, evidence)
        for arrival in unlike:
            arrival.question = arrival.question or question

    def _may_be_a_groups(self, arrival: Arrival) -> bool:
        sender = arrival.submission.sender
        if sender.system != "canvas" or self.members(arrival) or _key(arrival) in self._answers:
            return False
        listed = self._people.with_lms_id("canvas", sender.number)
        return bool(listed) and listed[0] not in self._people.with_name(sender.name)


def _key(arrival: Arrival) -> str:
    return f"one student's: {arrival.submission.sender.label}"
