"""The numba options that the kernels rely on, and the shared kernels."""

from unittest.mock import create_autospec

import numba
import numpy as np
import pytest

from kabale._engine import bits, cache, compiler
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import BIT_OF_NUMBER, safe_up
from kabale._engine.klondike.house import HouseDeal
from kabale._engine.random import Random
from kabale._rules.cards import CARD_NUMBERS, shuffled_deck
from kabale._solving.packing import numbered_decks


def test_kernels_cannot_allocate_and_so_count_no_references():
    with pytest.raises(numba.core.errors.NumbaError):
        compiler.kernel(lambda size: np.zeros(size).sum()).compile((numba.int64,))


def test_literal_arguments_share_one_compilation():
    double = compiler.kernel(lambda number: 2 * number)
    assert numba.njit(lambda: double(1) + double(2))() == 6
    assert double.signatures == [(numba.int64,)]


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (compiler._PartCompiler, "__init__"),
        (compiler._Part, "_optimize_final_module"),
        (compiler._Part, "_finalize_final_module"),
        (compiler._Part, "get_pointer_to_function"),
        (compiler._Part.codegen, "set_env"),
        (compiler, "_load"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_numba_still_calls_each_override(owner, name, monkeypatch, tmp_path):
    """One that numba has renamed would do nothing, and only the time to compile would show it."""
    spy = create_autospec(getattr(owner, name), side_effect=getattr(owner, name))
    monkeypatch.setattr(owner, name, spy)
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))
    double = compiler.kernel(lambda number: 2 * number)
    entry = compiler.entry(lambda number: double(number))
    assert compiler.prepare(entry, 21, title="a test").call(21) == 42
    assert spy.called


def test_a_kernel_that_python_calls_names_itself():
    with pytest.raises(TypeError, match=r"kabale\._engine\.bits\.lowest is a kernel"):
        bits.lowest(6)
    assert numba.njit(lambda mask: bits.lowest(mask))(6) == 2
    with pytest.raises(TypeError, match="lowest is a kernel"):  # now that it is compiled
        bits.lowest(6)
    with pytest.raises(TypeError, match=r"<lambda> is a kernel"):
        compiler.kernel(lambda: 1)()


def test_an_error_in_a_called_entry_reaches_python():
    random, numbers = Random.new(), np.array([7, 8])
    pick = numba.njit(lambda random, numbers: numbers[random.state], boundscheck=True)
    address = compiler.prepare(pick, random, numbers, title="a test").address
    call = numba.njit(lambda address, *arguments: compiler.call_entry(address, arguments))
    random.state = 1
    assert call(address, random, numbers) == 8
    random.state = 2
    with pytest.raises(IndexError):
        call(address, random, numbers)


def test_a_byte_is_widened_before_it_can_wrap():
    subtract = numba.njit(lambda bytes_: bits.widened(bytes_[0]) - bytes_[1])
    assert subtract(np.array([1, 255], np.uint8)) == -254


def test_deposit_and_extract_with_and_without_the_instructions(python):
    cases = [(0b101, 0b11010), (-1, 0b1001), (0, 0xFF), (-1 << 3, 0xF0F), (0b1000, 0b111)]
    expected = [(0b10010, 0), (0b1001, 0b11), (0, 0), (0xF08, 0b11111000), (0, 0)]
    both = numba.njit(lambda a, b: (bits.deposit(a, b), bits.extract(a, b)))
    assert [both(*case) for case in cases] == expected
    script = (
        "import numba; from kabale._engine.bits import deposit, extract\n"
        "both = numba.njit(lambda a, b: (deposit(a, b), extract(a, b)))\n"
        f"print([both(*case) for case in {cases}])"
    )
    assert python(script, NUMBA_CPU_NAME="generic").stdout.strip() == str(expected)


@pytest.mark.parametrize("first", [0, 2**63 - 2, 2**64 - 3])
def test_the_compiled_shuffle_is_that_of_the_rules(first):
    expected = [[CARD_NUMBERS[card] for card in shuffled_deck(first + n)] for n in range(3)]
    assert numbered_decks(first, 3).tolist() == expected


def test_safe_up_is_the_rule_in_words():
    compiled = numba.njit(lambda foundations: safe_up(foundations))
    others, twin = [(1, 2), (0, 3), (0, 3), (1, 2)], [3, 2, 1, 0]
    for heights in np.ndindex(14, 14, 14, 14):
        foundations = expected = 0
        for suit, height in enumerate(heights):
            ace, rank = 1 << BIT_OF_NUMBER[13 * suit], height + 1
            foundations |= ace * (2**height - 1)
            others_ready = all(heights[other] >= rank - 2 for other in others[suit])
            if rank <= 13 and others_ready and heights[twin[suit]] >= rank - 3:
                expected |= ace << height
        assert compiled(foundations) == expected


def test_a_struct_never_passes_for_its_base():
    house, usual = (numba.from_dtype(each.array(0).dtype) for each in (HouseDeal, Deal))
    assert house.can_convert_to(None, usual) is None
