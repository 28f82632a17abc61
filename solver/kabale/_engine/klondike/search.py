"""The Klondike search: depth first, one card coming loose at each step."""

from kabale._engine import hash_table
from kabale._engine.bits import count, lowest, lowest_index
from kabale._engine.budget import RUN_OVER, reset, solve_each, spend
from kabale._engine.compiler import entry, inlined, kernel, spliced
from kabale._engine.klondike import fuller_stock, goal, last_pass, moves, refuted, relaxation
from kabale._engine.klondike.board import Board, bared_king, has_heads, load, loosen
from kabale._engine.klondike.cards import ALL_CARDS, runs_from_aces
from kabale._engine.klondike.memo import forget
from kabale._engine.klondike.refuted import NO_REASON, Outcome, suspects, why_blocked
from kabale._engine.klondike.state import KlondikeSearch, Rule
from kabale._engine.klondike.stock import (
    Stock,
    cards_in,
    front_pile,
    in_passing,
    pile_of,
    short_stock,
    still_to_try,
    take,
)
from kabale._engine.klondike.tableau import safe_cards
from kabale._engine.klondike.view import as_stock, talon_of
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT, WIN, PackedPosition
from kabale._stopping import LOST, WON

_RUN_GROWTH = 30


@entry
def solve_all(search: KlondikeSearch, positions: Array, verdicts: Array, nodes: Array) -> int:
    return solve_each(solve_packed, search, positions, verdicts, nodes)


@inlined
def solve_packed(search: KlondikeSearch, packed: PackedPosition) -> int:
    board, cards_down = load(search.deal, packed)
    hash_table.clear_map(search.refuted)
    forget(search.memo)
    reset(search.budget)
    stock = as_stock(search.rules.draws, talon_of(packed))
    search.follows_a_win = search.recalls_wins and search.last_win[0] != 0
    verdict = WON
    if not search.rules.worry_back and search.pruning & Rule.WORRYING_FIRST:
        verdict = _solve_with_worrying_back(search, board, cards_down, stock)
    if verdict == WON:
        verdict = solve(search, board, cards_down, stock)
    if verdict == WON and search.recalls_wins:
        _keep_order(search, board)
    return verdict


@inlined
def _keep_order(search: KlondikeSearch, board: Board) -> None:
    """A card that was loose from the start counts as the first."""
    chosen = ALL_CARDS & ~board.loose & ~search.deal.bottom_kings
    for bit in range(64):
        search.last_win[bit] = 1 + (search.loosened_at[bit] if chosen >> bit & 1 else 0)


@inlined
def _solve_with_worrying_back(
    search: KlondikeSearch, board: Board, cards_down: int, stock: Stock
) -> int:
    """Pruning rule *worrying-first*, for all variants without worrying back.

    What is lost with worrying back is lost without it, and is far quicker to prove so. Hence the
    table of losses carries over too. A win is mostly close to one without.
    """
    search.rules.worry_back = True
    verdict = solve(search, board, cards_down, stock)
    search.rules.worry_back = False
    if verdict == WON:
        search.follows_a_win = True
        _keep_order(search, board)
    forget(search.memo)  # the two tighter relaxations have the same keys
    return verdict


@inlined
def solve(search: KlondikeSearch, board: Board, cards_down: int, stock: Stock) -> int:
    """Search in short runs, each from the opening and in a new order.

    Pruning rule *restarts*, for all variants. One early mistake can hide a win behind millions
    of positions, and a fresh start gets round it. No proof is lost or repeated: the tables
    hold only finished results, so they carry over, and a run that is not cut short is complete.
    """
    search.random.state = 0
    search.run = 0
    while True:
        search.arrangements.size = 0
        search.run_left = search.first_run_length + _RUN_GROWTH * search.run
        if search.run and not search.pruning & Rule.RESTARTS:
            search.run_left = search.budget.limit + 1
        verdict, reason = _search(search, board, cards_down, stock)
        if moves.is_sketch(search):
            hash_table.clear_map(search.refuted)
            verdict = RUN_OVER if verdict == LOST and reason & NO_REASON else verdict
        if verdict != RUN_OVER:
            return verdict
        if not search.run:
            relaxation.rank_cards(search)
        search.run += 1


@kernel
def _search(search: KlondikeSearch, board: Board, cards_down: int, stock: Stock) -> Outcome:
    """Settle a position. It leaves arrangements on the stack."""
    if search.pruning & Rule.SAFE_MOVES:
        board, cards_down, stock = _play_safe_moves(search, board, cards_down, stock)
    if not has_heads(search.deal, board) and not stock.left:
        return Outcome(WON, 0)  # with every card loose, the lowest can always go up
    if not spend(search.budget):
        return Outcome(search.budget.halt, 0)

    first_start = search.arrangements.size
    cards_down = moves.push_starts(search, board, cards_down)
    key = refuted.key_of(board, cards_down, stock)
    if refuted.was_won(search, key, stock):
        return Outcome(WON, 0)
    entered_with = stock
    seen, stock, known_reason = refuted.look_up(search, key, board, stock)
    if seen and not (stock.now | stock.later):
        return Outcome(LOST, known_reason)
    outcome = Outcome(WON, 0)
    if stock.redeals != NO_LIMIT:
        outcome = _ask_about_passes(search, board, entered_with, seen)
    if outcome.verdict == WON and search.run and not seen:  # most deals fall to the first run
        outcome = _ask_relaxations(search, board, cards_down, stock)
        if outcome.verdict == LOST and not stock.redeals:
            fuller_stock.record_waste(search, board, stock, _within(search, board, outcome).reason)
    if outcome.verdict != WON:
        return _within(search, board, outcome)
    search.run_left -= 1
    if search.run_left <= 0:
        return Outcome(RUN_OVER, 0)

    promising = moves.promising_cards(search, board, outcome.reason)
    outcome = _try_moves(search, board, stock, first_start, promising)
    verdict, reason = _within(search, board, outcome)
    if verdict == LOST:
        refuted.record(search, key, board, stock, reason)
        fuller_stock.record(search, board, entered_with, reason | known_reason)
    elif verdict == WON:
        refuted.note_win(search, key, entered_with)
    return Outcome(verdict, reason | known_reason)


@spliced
def _try_moves(
    search: KlondikeSearch, board: Board, stock: Stock, first_start: int, promising: int
) -> Outcome:
    """Make each card come loose, in each way that the starting arrangements on the stack allow.

    A move is *harmless* if it fails for a reason without its card. Two rules make use of that.
    """
    first_way = search.arrangements.size
    reason = 0  # of all that has failed
    stock_reason = 0  # of the harmless stock moves that have spared others
    if search.goal != WIN:
        verdict, reason = goal.in_real_game(search, board, first_start)
        if verdict == WON:
            return Outcome(WON, 0)
    unmoved = _at_hand(search, board, stock)  # neither tried nor spared: in the end, the blocked
    for left in range(moves.list_choices(search, board, stock, unmoved, promising), 0, -1):
        card = moves.take_best_choice(search, board, left) & unmoved
        if not card:
            continue
        moves.push_ways(search, board, card, first_start, first_way)
        if search.arrangements.size == first_way:
            continue
        after, stock_after = _play(search, board, stock, card)
        outcome = _try_ways(search, after, stock_after, bared_king(board, card, after), first_way)
        if outcome.verdict != LOST:
            return outcome
        unmoved ^= card
        reason |= outcome.reason
        is_harmless = not outcome.reason & (card | NO_REASON)
        # Rule harmless-moves: after such a head, no other move needs trying.
        if is_harmless and card & board.heads and search.pruning & Rule.HARMLESS_MOVES:
            return Outcome(LOST, outcome.reason | stock_reason)
        # Rule harmless-stock: after such a stock card, some or all of the others need none.
        if is_harmless and card & ~board.heads and search.pruning & Rule.HARMLESS_STOCK:
            place = search.deal.place[lowest_index(card)]
            stock = still_to_try(search.rules.draws, stock, place, stock_after)
            if place & ~(stock.now | stock.later):
                stock_reason |= outcome.reason
                if not stock.now | stock.later:
                    return Outcome(LOST, stock_reason)
                unmoved &= _at_hand(search, board, stock)
    if not reason & NO_REASON:
        reason |= why_blocked(search.deal, board, unmoved)
    return Outcome(LOST, reason)


@inlined
def _at_hand(search: KlondikeSearch, board: Board, stock: Stock) -> int:
    return board.heads | cards_in(search.deal, stock.now | stock.later)


@spliced
def _try_ways(search: KlondikeSearch, board: Board, stock: Stock, king: int, first: int) -> Outcome:
    """Search on from each arrangement on the stack, with the bottom king that has been bared."""
    reason = 0
    for way in range(first, search.arrangements.size):
        outcome = _search(search, board, moves.arrangement(search, way).cards_down | king, stock)
        holds_for_all = search.pruning & Rule.HARMLESS_MOVES and not outcome.reason & NO_REASON
        if outcome.verdict != LOST or holds_for_all:
            return outcome
        reason |= outcome.reason
    return Outcome(LOST, reason)


@inlined
def _within(search: KlondikeSearch, board: Board, outcome: Outcome) -> Outcome:
    """The outcome, with only those cards in its reason that are loose on this board."""
    return Outcome(outcome.verdict, outcome.reason & suspects(search.deal, board))


@inlined
def _play(search: KlondikeSearch, board: Board, stock: Stock, card: int) -> tuple[Board, Stock]:
    bit = lowest_index(card)
    search.loosened_at[bit] = count(board.loose)
    if not card & board.heads:
        stock = take(search.rules.draws, stock, search.deal.place[bit])
    return loosen(search.deal, board, card), stock


@inlined
def _play_safe_moves(
    search: KlondikeSearch, board: Board, cards_down: int, stock: Stock
) -> tuple[Board, int, Stock]:
    """Send safe cards up, without trying anything else.

    Taking a card from the stock regroups the rest, which can cost the game. So stock cards
    go only when they are drawn singly with redeals to spare, and all are always playable; or
    when they are `in_passing`.
    """
    stock_is_open = search.rules.draws.cards == 1 and stock.redeals == NO_LIMIT
    while True:
        if search.rules.worry_back or search.rules.by_suit:
            # Nothing needs the cards below a safe one, so they are as good as up.
            foundations = runs_from_aces(board.loose)
        else:
            cards_down = moves.with_safe_cards_up(board.loose, cards_down, 0).cards_down
            foundations = board.loose & ~cards_down
        at_hand = board.heads | search.deal.stock_cards if stock_is_open else board.heads
        if stock.redeals != NO_LIMIT:
            at_hand |= cards_in(search.deal, in_passing(search.rules.draws, stock))
        card = lowest(safe_cards(search.deal, foundations) & at_hand)
        if not card:
            return board, cards_down, stock
        after, stock = _play(search, board, stock, card)
        cards_down |= bared_king(board, card, after)
        board = after


@inlined
def _ask_about_passes(search: KlondikeSearch, board: Board, stock: Stock, seen: bool) -> Outcome:
    """LOST if one of the two rules for limited passes shows it, and otherwise WON."""
    outcome = fuller_stock.look_up(search, board, stock)
    if outcome.verdict == LOST:
        return outcome
    if stock.redeals or seen or search.goal != WIN or not search.pruning & Rule.LAST_PASS:
        return Outcome(WON, 0)
    return last_pass.play_out(search.deal, search.rules.draws, board, stock)


@inlined
def _ask_relaxations(
    search: KlondikeSearch, board: Board, cards_down: int, stock: Stock
) -> Outcome:
    """LOST if even a relaxation is lost. A win comes with the cards that spoil nothing in it."""
    places = front_pile(search.rules.draws, stock) if search.pruning & Rule.FRONT_PILE else 0
    pile = pile_of(search.deal, places)
    outcome = Outcome(WON, 0)
    if search.pruning & Rule.EASIER_GAME:
        outcome = relaxation.solve(search, board, pile)
    if outcome.verdict == WON and _wants_short_stock(search, stock):
        short = short_stock(search.deal, search.rules.draws, stock, search.short_length)
        outcome = relaxation.solve(search, board, short)
    is_due = search.budget.nodes >= search.tighter_after
    if outcome.verdict == WON and search.pruning & Rule.STRICTER_GAME and is_due:
        outcome = relaxation.solve_tighter(search, board, pile, cards_down)
    return outcome


@inlined
def _wants_short_stock(search: KlondikeSearch, stock: Stock) -> bool:
    is_due = search.budget.nodes >= search.short_after and stock.redeals == NO_LIMIT
    return is_due and search.short_length > 0 and search.pruning & Rule.SHORT_STOCK != 0
