"""The trainer learns, and its nets in JAX are those of the package. No test needs a GPU."""

import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from kabale import Klondike
from kabale._engine.compiler import prepare
from kabale._engine.klondike.master.judge import judge as judge_kernel
from kabale._players import trained
from kabale._players.nets import judge_of

pytestmark = pytest.mark.slow
jax = pytest.importorskip("jax")

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[1] / "experiments")
    import train
    from training import scorpion
    from training.klondike import cards, files, judge, learner, schedule, sheets, small_net
    from training.klondike.self_play import SelfPlay, mixture, variants_of
    from training.klondike.store import Store

BATCH = 32  # all tests use these two, so that JAX compiles each function once
SLOTS = BATCH // 2
BIT_OF_CARD = 16 * cards.LANE + cards.RANK
small_log_odds = jax.jit(
    lambda weights, numbers: small_net.log_odds(weights, cards.Sheets.of(numbers), np.float32)[0]
)


def self_play(games, nets):
    play = SelfPlay(variants_of(games), SLOTS, seed=1)
    play.use(files.shipped_small_net(nets["small"]))
    return play


@pytest.fixture(scope="module")
def noisy_nets():
    """Every row, gate and bias counts, and the shipped files hold each weight exactly."""
    rng = np.random.default_rng(0)
    nets = learner.fresh_nets(rng)
    nets["judge"]["query"] *= 8  # so that the cards' chances differ
    nets["small"]["win_of_pooled"] /= 8  # so that they are not all near 1
    nets["small"]["gates"] = rng.uniform(-0.7, 0.7, nets["small"]["gates"].shape).astype(np.float32)
    for name, array in files.named(nets).items():
        if name.endswith(("rows", "bias")):
            array += rng.normal(0, 0.1, array.shape)
        array[...] = np.float16(np.rint(array * 1024) / 1024)
    return nets


def chances_by_jax_and_by_kernels(game, nets, positions):
    """For each net, two arrays. The kernels' thinker still has the last sheet's description."""
    play = self_play([game], nets)
    thinker = play.state.thinker
    weights = judge_of(files.shipped_judge(nets["judge"]))
    structs = weights, thinker.hearing, thinker.description, thinker.notes
    call_judge = prepare(judge_kernel, *structs, 0, title="a test").call
    numbers = []
    by_kernels = []
    while len(numbers) < positions:
        listed = play.list_plans()
        if play.used:
            numbers.append(listed[play.used - 1].copy())
            is_unseen = cards.Sheets.of(numbers[-1][None]).place[0] == sheets.UNSEEN
            bits = BIT_OF_CARD[is_unseen]
            call_judge(*(np.frombuffer(each, np.uint8) for each in structs), int((1 << bits).sum()))
            by_kernels.append([thinker.hearing.chances[bits], thinker.activations.chances[bits]])
        play.choose(np.full((SLOTS, 52), 0.5), np.full(SLOTS, 0.5))

    batches = np.reshape(numbers, (-1, SLOTS, len(numbers[0])))
    of_judge = np.concatenate([judge.chances(nets["judge"], each)[0] for each in batches])
    of_small = np.concatenate([small_log_odds(nets["small"], each) for each in batches])
    places = cards.Sheets.of(np.array(numbers)).place
    by_jax = np.array([of_judge, 1 / (1 + np.exp(-of_small))])[:, places == sheets.UNSEEN]
    return by_jax, np.concatenate(by_kernels, axis=1), places


@pytest.mark.parametrize(
    "game",
    [
        Klondike(),
        Klondike(draw=1),
        Klondike(draw=3, passes=3),
        Klondike(draw=1, passes=1),
        Klondike(draw=5, passes=2, worry_back=False),
        Klondike(draw=2, passes=9),
    ],
    ids=str,
)
def test_the_packaged_nets_give_the_chances_of_jax(game, noisy_nets):
    by_jax, by_kernels, places = chances_by_jax_and_by_kernels(game, noisy_nets, 3 * SLOTS)
    judge_gap, small_gap = np.abs(by_jax - by_kernels).max(axis=1)
    assert judge_gap < 0.001
    assert small_gap < 0.01  # its products of int16 are rounded down
    assert by_jax.std(axis=1).min() > 0.03
    assert (places == sheets.LOOSE).any()
    assert (places < sheets.UNSEEN).any() == (game != Klondike(draw=1))


def test_the_gradients_that_are_written_by_hand(noisy_nets):
    """Each function is linear, so its gradient must give back any weighted sum of its results."""
    rng = np.random.default_rng(0)
    play = self_play([Klondike()], noisy_nets)
    listed = cards.Sheets.of(play.list_plans()[: play.used])
    links = jax.jit(cards.Links.of)(listed)
    said = rng.normal(size=(play.used, 52, 192))
    for function, inputs in [
        (lambda x: judge.hear_all(x, links), said),
        (lambda x: cards.hear(x, links.in_stock[2], links.in_stock[-2]), said),
        (lambda x: cards.add_up(x, listed.rows, np.float32), noisy_nets["judge"]["rows"]),
    ]:
        weights = rng.normal(size=jax.eval_shape(function, inputs).shape)
        weighted = jax.value_and_grad(lambda x, f=function, w=weights: (f(x) * w).sum())
        total, slope = jax.jit(weighted)(inputs)
        assert np.vdot(slope, inputs) == pytest.approx(float(total), rel=1e-3)


def test_a_lesson_learns_what_follows_it(noisy_nets):
    """A judge that says 0.4 of everything is wrong only at the end of a game."""
    play = self_play([Klondike(draw=3, passes=3)], noisy_nets)
    lessons = []
    while play.tallies.games.sum() != 1 or not len(lessons):
        play.list_plans()
        lessons = play.choose(np.full((SLOTS, 52), 0.4), np.full(SLOTS, 0.4))
    played = lessons["targets"][:, 0]
    assert len(played) > 3
    assert played[-1] == play.tallies.won.sum()
    halved_at_each_step = 0.5 ** np.arange(len(played))[::-1]
    assert played == pytest.approx(0.4 + (played[-1] - 0.4) * halved_at_each_step)
    places = lessons["sheets"]["place"][np.arange(len(played)), 0, lessons["shown"]]
    assert (places == sheets.UNSEEN).all()


def test_the_store_hands_out_every_lesson_whole_and_some_again():
    """It is filled more than once over. Each plan has its lesson's number as its target."""
    store = Store(4, np.random.default_rng(0))
    batches = store.batches()
    lessons = sheets.Lesson.array(32)
    numbers = []
    for first in range(0, 2048, 32):
        lessons["targets"] = first + np.arange(32)[:, None]
        lessons["size"] = 1 + lessons["targets"][:, 0] % 3
        lessons["sheets"]["context"] = lessons["targets"][..., None]
        store.add(lessons)
        while len(set(numbers)) < first:
            batch = next(batches)
            assert (cards.Sheets.of(batch.sheets).context[:, 0] == batch.target).all()
            _, starts, sizes = np.unique(
                batch.lesson[batch.in_use == 1], return_index=True, return_counts=True
            )
            assert (sizes == 1 + batch.target[starts] % 3).all()
            numbers += batch.target[starts].tolist()
    assert set(numbers) >= set(range(2048 - 64))
    assert len(numbers) / len(set(numbers)) == pytest.approx(1.2, abs=0.03)


def test_self_play_and_learning_lower_the_errors():
    nets = learner.fresh_nets(np.random.default_rng(0))
    play = self_play(mixture(0), nets)
    store = Store(BATCH, np.random.default_rng(0))
    lessons = 0
    while lessons < 8 * BATCH:
        new = play.choose(*judge.chances(nets["judge"], play.list_plans()))
        store.add(new)
        lessons += len(new)
    batches = list(islice(store.batches(), 12))

    def errors(state):
        each = [learner.learn(state, batch, 0.0)[1] for batch in batches[:4]]
        return learner.Errors(*np.mean(each, axis=0))

    state = learner.Learner.of(nets)
    before = errors(state)
    for batch in batches:
        state, _ = learner.learn(state, batch, 0.0003)
    after = errors(state)
    assert after.judge < 0.9 * before.judge
    assert after.small < 0.9 * before.small


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run train.py in this process, and return the arrays of each file in its folder."""

    def command(words, *more, out="out"):
        arguments = [*words.split(), *map(str, more), "--out", str(tmp_path / out)]
        monkeypatch.setattr(sys, "argv", ["train.py", *arguments])
        train.main()
        return {file.stem: trained.Trained(file).arrays for file in (tmp_path / out).iterdir()}

    before = {file: file.read_bytes() for file in trained.FOLDER.iterdir()}
    yield command
    assert before == {file: file.read_bytes() for file in trained.FOLDER.iterdir()}


def test_a_training_of_the_nets_goes_on_from_its_checkpoint(command, tmp_path, capsys):
    words = f"klondike --batch {BATCH} --threads 2 --steps"
    first = command(words, 2)
    second = command(words, 3)
    assert capsys.readouterr().out.count("Step") == 2
    assert second["checkpoint"]["done"] == 3
    change = np.abs(second["checkpoint"]["judge.up"] - first["checkpoint"]["judge.up"]).max()
    assert 0 < change < 1e-5
    for shipped in (trained.NET, trained.JUDGE):
        for name, array in shipped.arrays.items():
            written = second[shipped.file.stem][name]
            assert (written.shape, written.dtype) == (array.shape, array.dtype)

    start = "--seed", 2, "--start", tmp_path / "out/checkpoint.npz"
    packaged = command(words, 0, *start, out="other")
    np.testing.assert_equal(packaged, {name: second[name] for name in ("klondike", "judge")})


def test_a_thread_that_fails_ends_the_training(command, monkeypatch):
    monkeypatch.setattr(schedule.SelfPlay, "list_plans", lambda self: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        command(f"klondike --batch {BATCH} --threads 2")


def test_scorpion_gets_the_same_marks_if_it_is_stopped(command, tmp_path, monkeypatch):
    monkeypatch.setattr(scorpion, "ROUND_DEALS", 24)
    monkeypatch.setattr(train, "MARKS", trained.Trained(tmp_path / "scorpion.npz"))
    at_once = command("scorpion --rounds 2", out="other")["scorpion"]["weights"]
    halfway = command("scorpion --rounds 1")["scorpion"]["weights"]
    assert not train.MARKS.file.exists()
    command("scorpion --rounds 2 --ship")
    assert train.MARKS.arrays["weights"].tolist() == at_once.tolist() != halfway.tolist()


def test_what_cannot_be_gone_on_from_is_refused(command, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    np.savez(folder / "checkpoint.npz", done=1, seed=1, weights=np.ones(len(scorpion.CHANGES)))
    (tmp_path / "cut.npz").write_bytes((folder / "checkpoint.npz").read_bytes()[:100])
    for arguments, out, complaint in [
        (["scorpion --seed 2"], "out", "was made with --seed 1"),
        (["scorpion --start", trained.MARKS.file], "out", "leave out --start"),
        ([f"klondike --batch {BATCH}"], "out", "has no array judge"),
        (["klondike --batch 8"], "new", "at least 30 plans"),
        (["scorpion --start", tmp_path / "cut.npz"], "new", "is damaged"),
        (["scorpion --start", tmp_path / "absent.npz"], "new", "No such file"),
        (["scorpion --rounds 0"], trained.FOLDER, "only --ship writes there"),
    ]:
        with pytest.raises(SystemExit, match=complaint):
            command(*arguments, out=out)
