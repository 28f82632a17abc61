"""All that can be said of a lost game: the move to blame, and the cards that doom it."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from kabale._advice.mistakes import Mistake, mistake_in_words, trace_loss
from kabale._losses.reasons import MAX_TOLD, Reason, explain, finder_for, rule_to_blame
from kabale._render.terminal import Style, picture
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.openings import is_opening
from kabale._solving.solution import Solution


@dataclass(frozen=True)
class Loss:
    """All that is known of why a game is lost. It is empty for any other."""

    position: Position
    played: list[Move]
    """The moves that led there."""
    reason: Reason | None = None
    mistake: Mistake | None = None
    after_mistake: Reason | None = None
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, start: Position, played: list[Move], solution: Solution, max_nodes: int) -> Self:
        position = solution.position
        if solution.verdict != "lost":
            return cls(position, played)
        reason, mistake, after_mistake = explain(position), None, None
        remarks = [reason._plain if reason else _without_reason(position)]
        if played:
            mistake, first = trace_loss(start, played, max_nodes, end=solution)
            remarks.insert(0, _blame(mistake, first))
        if mistake and mistake.number == len(played):
            after_mistake = reason
        elif mistake:
            after_mistake = explain(replay(start, played[: mistake.number]))
            if after_mistake and after_mistake != reason:
                remarks[1:] = f"After it: {after_mistake._plain}", f"Now: {remarks[1]}"
        return cls(position, played, reason, mistake, after_mistake, tuple(remarks))

    @property
    def losing_moves(self) -> range:
        """The number of the move that lost the game, or of all that may have."""
        return range(self.mistake.earliest, self.mistake.number + 1) if self.mistake else range(0)

    def keys(self) -> dict[str, Any]:
        mistake = self.mistake and {
            **asdict(self.mistake),
            "reason": reason_keys(self.after_mistake),
        }
        return {
            "mistake": mistake,
            **({"reason": reason_keys(self.reason)} if self.remarks else {}),
        }

    def picture(self, style: Style) -> list[str]:
        """The board with only the reason's cards, if there are too many to tell of."""
        if not self.reason or len(cards := self.reason.cards) <= MAX_TOLD:
            return []
        kept = self.position._with_cards(lambda card: card if card in cards else UNSEEN)
        return picture(kept, style).splitlines()

    def marks(self) -> dict[int, list[Card]]:
        """For a page that plays the moves which led there."""
        marks = {len(self.played): self.reason.cards} if self.reason else {}
        if self.mistake and self.after_mistake:
            marks[self.mistake.number] = self.after_mistake.cards
        return marks

    def marks_in_words(self) -> list[str]:
        """A page cannot show the cards inside the stock."""
        if not self.reason:
            return []
        stock = ", ".join(card for card in self.position._talon if card in self.reason.cards)
        return [f"The cards are marked{f'; not on the tableau: {stock}' if stock else ''}."]


def reason_keys(reason: Reason | None) -> dict[str, Any] | None:
    return {"cards": reason.cards, "text": reason.text} if reason else None


def _without_reason(position: Position) -> str:
    if words := rule_to_blame(position):
        return words
    if finder_for(position.game):
        return "No few cards were found that lose it by themselves."
    return "Under these rules, kabale does not look for the cards that lose it."


def _blame(mistake: Mistake | None, start: Solution) -> str:
    if mistake:
        return mistake_in_words(mistake)
    if start.verdict == "lost" and is_opening(start.position):
        return "It was lost before the first move, so no move is to blame."
    if start.verdict == "lost":
        return "It was lost on the board that was given, so none of these moves is to blame."
    return "Whether it could be won before these moves is unknown: raise --max-nodes."
