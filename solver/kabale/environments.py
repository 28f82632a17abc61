"""Gymnasium environments, single and vectorised. docs/learning.md describes them.

gymnasium.make("kabale.environments:Klondike-v0", draw=1)
gymnasium.make_vec("kabale.environments:Scorpion-v0", num_envs=1024)
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from kabale._engine.memory import Array
from kabale._engine.table.features import OBSERVATION
from kabale._errors import IllegalMoveError, InputError, true_or_false, whole_number
from kabale._players.many_games import MaskedAction, Tables, as_numbers
from kabale._players.user import Policy
from kabale._rules.cards import DECK, LAST_DEAL
from kabale._rules.checks import check_position
from kabale._rules.game import Position, replay
from kabale._rules.games import GAMES
from kabale._rules.moves import Move
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.packing import deal, decks_of, pack
from kabale._solving.searches import solver_for
from kabale._solving.solution import VERDICTS
from kabale._stopping import WON, StopFlag

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode, VectorEnv
except ImportError:
    raise ImportError("these need Gymnasium: install kabale with its extra `learn`") from None

if TYPE_CHECKING:
    _Discrete = gymnasium.spaces.Discrete[np.int64]
    _MultiDiscrete = gymnasium.spaces.MultiDiscrete[np.int64]
else:  # before Gymnasium 1.4, they do not both take a type
    _Discrete = gymnasium.spaces.Discrete
    _MultiDiscrete = gymnasium.spaces.MultiDiscrete

Info = dict[str, Any]
_MAX_GAMES = 1 << 16
_MAX_AHEAD = 256
"""Random deals are made in batches, which grow to this size or to the number of games."""
_PACKED = pack([]).dtype
_DEAL = np.dtype([("number", np.uint64), ("start", np.void, _PACKED.itemsize)])  # quick to copy
_RANDOM_DEALS = 2**62, 2**63  # above the test deals, and below those that the master trained on
_RENDER_MODES = ["ansi", "rgb_array"]


class _Drawn(np.int64):
    """An action that was drawn at random. Gymnasium's checker draws one before it resets, so if
    this is masked by then, it stands for one that is not."""


class _Actions(_Discrete):
    allowed = np.ones(len(Policy.ACTIONS), bool)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        """By default, one that the game allows just now."""
        if mask is None and probability is None:
            return _Drawn(self.np_random.choice(np.flatnonzero(self.allowed)))
        return super().sample(mask if mask is None else np.asarray(mask, np.int8), probability)


class _ManyActions(_MultiDiscrete):
    allowed = _Actions.allowed

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        luck = self.np_random.integers(1, 2**16, (len(self.nvec), len(Policy.ACTIONS)), np.uint16)
        return (luck * self.allowed).argmax(axis=1)


class _Games:
    """What both kinds of environment are made of."""

    np_random: np.random.Generator
    action_space: Any

    def __init__(
        self,
        game: str,
        num_envs: int,
        reward: Literal["win", "cards"] = "win",
        winnable_only: bool = False,
        verdicts: bool = False,
        render_mode: str | None = None,
        **rules: Any,
    ) -> None:
        unknown = rules.keys() - GAMES[game]._options()
        if unknown:
            raise InputError(f"{min(unknown)} is no option, and no rule of {game.title()}")
        if reward not in ("win", "cards"):
            raise InputError(f'reward must be "win" or "cards", not {reward!r}')
        if render_mode not in (None, *_RENDER_MODES):
            raise InputError(
                f'render_mode must be None, "ansi" or "rgb_array", not {render_mode!r}'
            )
        self.game = GAMES[game](**rules)
        self.render_mode = render_mode
        self._pays_for_cards = reward == "cards"
        self._winnable_only = true_or_false("winnable_only", winnable_only)
        self._tells_verdicts = true_or_false("verdicts", verdicts)

        count = whole_number("num_envs", num_envs, 1, _MAX_GAMES)
        self._all = np.arange(count)
        self._tables = Tables(self.game, count, seed=0, stop=StopFlag())
        self._deals = np.zeros(count, _DEAL)
        self._given: list[Position] = []  # the starts that `reset` was given in place of deals
        self._ahead = np.zeros(0, _DEAL)  # random deals that wait to be played
        self._last_batch = 0
        self._is_over = np.ones(count, bool)
        self._has_begun = False

    def __copy__(self) -> Self:
        """A copy that shared some of the game would be of no use."""
        return deepcopy(self)

    def action_masks(self) -> Array:
        """True for each action that is allowed now."""
        return self.action_space.allowed.copy()

    def _verdicts(self, packed: Array) -> Array:
        with borrowed(solver_for, self.game) as solver:
            return stoppably(lambda: solver.solve_packed(packed)[0], solver.stop)

    def _dealt(self, numbers: Array) -> tuple[Array, Array]:
        """The deals, and which of them are wanted."""
        packed = deal(self.game, decks_of(numbers))
        deals = np.empty(len(numbers), _DEAL)
        deals["number"] = numbers
        deals["start"] = packed.view(_DEAL["start"])
        if self._winnable_only:
            return deals, self._verdicts(packed) == WON
        return deals, np.ones(len(numbers), bool)

    def _deal_at_random(self, games: Array) -> None:
        while len(self._ahead) < len(games):
            size = max(len(self._all), min(2 * self._last_batch, _MAX_AHEAD))
            deals, wanted = self._dealt(self.np_random.integers(*_RANDOM_DEALS, size, np.uint64))
            self._ahead = np.append(self._ahead, deals[wanted])
            self._last_batch = size
        self._deals[games] = self._ahead[: len(games)]
        self._ahead = self._ahead[len(games) :]

    def _begin(self, games: Array) -> None:
        self._tables.begin(games, self._deals["start"][games].view(_PACKED))

    def _reset(self, seeds: Sequence[int] | None, positions: Sequence[Position] | None) -> None:
        self._given = [] if positions is None else self._checked(positions)
        without_a_deal = self._all
        if seeds is not None:
            self._deals, wanted = self._dealt(np.array(seeds, np.uint64))
            without_a_deal = self._all[~wanted]
            self._ahead = self._ahead[:0]
            self._last_batch = 0
        if self._given:
            self._deals["start"] = pack(self._given).view(_DEAL["start"])
            self._deals["number"] = 0
        else:
            self._deal_at_random(without_a_deal)
        self._begin(self._all)
        self._is_over[:] = False
        self._has_begun = True

    def _checked(self, positions: Sequence[Position]) -> list[Position]:
        if not isinstance(positions, Sequence) or len(positions) != len(self._all):
            raise InputError(f"give a list of {len(self._all)} positions, one for each game")
        for position in positions:
            check_position(position, "an environment")
            if position.game != self.game:
                raise InputError(f"this is a position of {position.game}, not of {self.game}")
        return list(positions)

    def _info(self, masks: Array) -> Info:
        info = {
            "action_mask": masks,
            "deal": self._deals["number"].copy(),
            "cards": self._tables.cards.copy(),
        }
        if self._tells_verdicts:
            info["verdict"] = np.array(VERDICTS)[self._verdicts(self._tables.packed())]
        return info

    def _game_of(self, index: int) -> tuple[Position, list[Move]]:
        number = int(self._deals["number"][index])
        start = self._given[index] if self._given and not number else self.game.deal(number)
        return start, self._tables.moves_of(index, start)

    def _reward(self, cards_before: Array, cards: Array) -> Array:
        """Of one game or, given arrays, of many."""
        return cards - cards_before if self._pays_for_cards else cards == len(DECK)

    def _rendered(self, index: int) -> Any:
        self._check_begun()
        view = replay(*self._game_of(index)).view()
        if self.render_mode == "ansi":
            return str(view)
        from kabale._render.pixels import table_pixels

        return table_pixels(view)

    def _check_begun(self) -> None:
        if not self._has_begun:
            raise IllegalMoveError("no game has begun: call reset first")


class Environment(_Games, gymnasium.Env[Array, np.int64]):
    """One game."""

    metadata = {"render_modes": _RENDER_MODES, "render_fps": 2}  # noqa: RUF012 (Gymnasium's way)

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__(game, 1, **options)
        self.observation_space = gymnasium.spaces.Box(0, len(DECK), OBSERVATION, np.uint8)
        self.action_space = _Actions(len(Policy.ACTIONS))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        if seed is not None:
            seed = whole_number("seed", seed, 0, LAST_DEAL)
        super().reset(seed=seed)
        position = _option(options, "position")
        self._reset(None if seed is None else [seed], None if position is None else [position])
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        self._check_begun()
        if self._is_over[0]:
            raise IllegalMoveError("the game is over: call reset")
        if isinstance(action, _Drawn) and not self.action_space.allowed[action]:
            action = self.action_space.allowed.argmax()
        cards_before = int(self._tables.cards[0])
        self._tables.act(self._all, np.array([whole_number("an action", action, 0, 2**62)]))
        is_over = not self._tables.on_offer[0]
        self._is_over[0] = is_over
        observation, info = self._observe()
        return observation, float(self._reward(cards_before, info["cards"])), is_over, False, info

    def render(self) -> Any:
        return self._rendered(0) if self.render_mode else None

    @property
    def moves(self) -> list[Move]:
        """The real moves of the game so far."""
        return self._game_of(0)[1]

    @property
    def position(self) -> Position:
        """The table, with its face-down cards."""
        return replay(*self._game_of(0))

    def _observe(self) -> tuple[Array, Info]:
        observations, masks = self._tables.observe(self._all)
        self.action_space.allowed = masks[0].copy()
        info = {
            key: values[0] if values.ndim > 1 else values.item()
            for key, values in self._info(masks).items()
        }
        return observations[0], info


class Environments(_Games, VectorEnv[Array, Array, Array]):
    """Many games. The step after one has ended deals it anew, and ignores its action."""

    metadata = Environment.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, game: str, num_envs: int = 1, **options: Any) -> None:
        super().__init__(game, num_envs, **options)
        self.num_envs = len(self._all)
        actions = len(Policy.ACTIONS)
        self.single_observation_space = gymnasium.spaces.Box(0, len(DECK), OBSERVATION, np.uint8)
        self.single_action_space = gymnasium.spaces.Discrete(actions)
        shape = self.num_envs, *OBSERVATION
        self.observation_space = gymnasium.spaces.Box(0, len(DECK), shape, np.uint8)
        self.action_space = _ManyActions([actions] * self.num_envs)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        """The seed is the first game's deal number, or a list with one for each game."""
        if seed is not None and not np.iterable(seed):
            first = whole_number("seed", seed, 0, LAST_DEAL + 1 - self.num_envs)
            seed = range(first, first + self.num_envs)
        seeds = None if seed is None else [whole_number("seed", n, 0, LAST_DEAL) for n in seed]
        if seeds is not None and len(seeds) != self.num_envs:
            raise InputError(f"there are {len(seeds)} seeds for {self.num_envs} games")
        super().reset(seed=seeds[0] if seeds else None)
        self._reset(seeds, _option(options, "positions"))
        return self._observe()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        self._check_begun()
        was_over = self._is_over
        going = self._all[~was_over]
        ended = self._all[was_over]
        cards_before = self._tables.cards.copy()
        try:
            self._tables.act(going, as_numbers(actions, "iu", (self.num_envs,))[going])
        except MaskedAction as error:
            raise IllegalMoveError(f"in game {error.game}, {error}") from None
        except InputError as error:
            raise InputError(f"step takes an action for each game, and got {error}") from None
        rewards = self._reward(cards_before, self._tables.cards).astype(float)
        rewards[ended] = 0
        self._is_over = (self._tables.on_offer == 0) & ~was_over
        self._deal_at_random(ended)
        self._begin(ended)
        observations, info = self._observe()
        are_cut_short = np.zeros(self.num_envs, bool)
        return observations, rewards, self._is_over.copy(), are_cut_short, info

    def render(self) -> Any:
        return tuple(map(self._rendered, range(self.num_envs))) if self.render_mode else None

    @property
    def moves(self) -> list[list[Move]]:
        """The real moves of each game so far."""
        return [self._game_of(index)[1] for index in range(self.num_envs)]

    @property
    def positions(self) -> list[Position]:
        """The tables, with their face-down cards."""
        return [replay(*self._game_of(index)) for index in range(self.num_envs)]

    def _observe(self) -> tuple[Array, Info]:
        observations, masks = self._tables.observe(self._all)
        self.action_space.allowed = masks.copy()
        info = self._info(masks)
        return observations, info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}


def _option(options: Info | None, name: str) -> Any:
    options = options or {}
    others = options.keys() - {name}
    if others:
        raise InputError(f"reset's one option is {name!r}, not {min(others)!r}")
    return options.get(name)


for _name in GAMES:
    gymnasium.register(
        f"{_name.title()}-v0",
        f"{__name__}:Environment",
        vector_entry_point=f"{__name__}:Environments",
        kwargs={"game": _name},
    )
