"""All that can be said of a lost game: the move to blame, and the cards that doom it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

from kabale._advice.decisions import LEAST_MISTAKE, Decision, judged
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
    """All that is known of why a game is lost. It is empty for any other.

    The reasons take searches of their own, and so are worked out when they are first read.
    """

    start: Position
    played: list[Move]
    position: Position
    """The table after those moves."""
    is_lost: bool = False
    is_from_start: bool = False
    """Whether `start` is proved lost too. Only of an opening does that clear every earlier move."""
    mistake: Mistake | None = None

    @classmethod
    def of(cls, start: Position, played: list[Move], end: Solution, max_nodes: int) -> Self:
        if end.verdict != "lost":
            return cls(start, played, end.position)
        if not played:
            return cls(start, played, end.position, is_lost=True, is_from_start=True)
        mistake, first = trace_loss(start, played, max_nodes, end)
        return cls(
            start,
            played,
            end.position,
            is_lost=True,
            is_from_start=first.verdict == "lost",
            mistake=mistake,
        )

    @cached_property
    def reason(self) -> Reason | None:
        return explain(self.position) if self.is_lost else None

    @cached_property
    def after_mistake(self) -> Reason | None:
        """The reason of the table that the mistake led to."""
        if not self.mistake:
            return None
        if self.mistake.number == len(self.played):
            return self.reason
        return explain(replay(self.start, self.played[: self.mistake.number]))

    @cached_property
    def as_decision(self) -> Decision | None:
        """The move that lost the game, judged by the cards that had been seen. Only reading this
        loads the master."""
        if not self.mistake or self.mistake.earliest < self.mistake.number:
            return None
        view = replay(self.start, self.played[: self.mistake.number - 1]).view()
        return judged(view, self.mistake.move, self.mistake.number)

    @property
    def was_best(self) -> bool | None:
        """Whether no better move could be known. None unless one move is to blame."""
        return self.as_decision.cost <= 0 if self.as_decision else None

    @property
    def fairness(self) -> list[str]:
        """Whether that move was bad luck or bad play, in a sentence or none."""
        if not self.as_decision:
            return []
        if self.was_best:
            return ["It was the best move that could be known, so that was bad luck."]
        if self.as_decision.cost < LEAST_MISTAKE:
            return ["By the cards that had been seen, it was close to the best move."]
        return [f"By the cards that had been seen, {self.as_decision._better} was better."]

    @cached_property
    def easier_rules(self) -> str | None:
        """For a loss with no reason: in words, the easier rules that would win."""
        return rule_to_blame(self.position) if self.is_lost and not self.reason else None

    @property
    def remarks(self) -> list[str]:
        """The whole story, in sentences."""
        if not self.is_lost:
            return []
        if not self.played:
            return [self._why]
        if self.after_mistake and self.after_mistake != self.reason:
            return [self._blame, f"After it: {self.after_mistake._plain}", f"Now: {self._why}"]
        return [self._blame, self._why]

    @property
    def _why(self) -> str:
        if self.reason:
            return self.reason._plain
        if self.easier_rules:
            return self.easier_rules
        if finder_for(self.position.game):
            return "No few cards were found that lose it by themselves."
        return "Under these rules, kabale does not look for the cards that lose it."

    @property
    def _blame(self) -> str:
        if self.mistake:
            return mistake_in_words(self.mistake)
        if not self.is_from_start:
            return "Whether it could be won before these moves is unknown: raise --max-nodes."
        if is_opening(self.start):
            return "It was lost before the first move, so no move is to blame."
        return "It was lost on the board that was given, so none of these moves is to blame."

    @property
    def losing_moves(self) -> range:
        """The number of the move that lost the game, or of all that may have."""
        return range(self.mistake.earliest, self.mistake.number + 1) if self.mistake else range(0)

    def mistake_keys(self) -> dict[str, Any] | None:
        if not self.mistake:
            return None
        return asdict(self.mistake) | {"reason": reason_keys(self.after_mistake)}

    def picture(self, style: Style) -> list[str]:
        """The board with only the reason's cards, if there are too many to tell of."""
        cards = self.reason.cards if self.reason else []
        if len(cards) <= MAX_TOLD:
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
        if stock:
            return [f"The cards are marked; not on the tableau: {stock}."]
        return ["The cards are marked."]


def reason_keys(reason: Reason | None) -> dict[str, Any] | None:
    return {"cards": reason.cards, "text": reason.text} if reason else None
