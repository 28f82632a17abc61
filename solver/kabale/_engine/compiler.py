"""The decorators that compile the engine, and a kernel's way into a `Buffer`.

Kernels run without numba's reference counting, which can silently cost a factor of ten.
So they cannot allocate: Python hands them all their memory (see `memory.py`).
They also do without `:=`, which trips numba's type inference.
Only this file overrides what numba keeps private, which is why pyproject.toml caps its version.
"""

import inspect
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import cgutils, event
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.extending import intrinsic, overload

from kabale._engine import cache
from kabale._engine.memory import Array, Store, Struct, dtype_of
from kabale._errors import KabaleError

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise KabaleError("kabale's searches and players run only compiled: unset NUMBA_DISABLE_JIT")

under_way: list[str] = []
"""What is being compiled just now, in words, for those who cannot see standard error."""

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_folders: dict[Any, Path] = {}  # of the entries that are kept on disk
_versions: dict[Any, dict[Any, Any]] = {}  # of each replaceable function, by its first argument
_replaced_in: dict[Any, str] = {}
_prepared: dict[tuple[Any, ...], "Prepared"] = {}
_preparing = threading.Lock()
_dtype_of = vars(np.generic)["dtype"].__get__


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that runs only as part of an entry, and so is optimised and assembled only there.

    Left to itself, numba does both for every function, together with all that it calls.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _PartCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing_context: Any, context: Any, library: Any, *others: Any) -> None:
        super().__init__(typing_context, context, _Part(context.codegen(), "part"), *others)


class _PartDispatcher(CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        """A part has no machine code of its own, so numba would jump to address 0."""
        name = f"{self.py_func.__module__}.{self.py_func.__qualname__}"
        raise TypeError(f"{name} is a kernel, which only compiled code can call")


_AS_PART = {"no_cpython_wrapper": True, "pipeline_class": _PartCompiler}


def _as_part(function: Function, forceinline: bool) -> Function:
    # Unless it is set, `forceinline` is inherited from the first caller.
    dispatcher = _dispatcher(function, **_AS_PART, forceinline=forceinline)
    dispatcher.__class__ = _PartDispatcher
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile a function that only other kernels call. A call from Python raises TypeError.

    A kernel may call itself, provided that it passes no literal number in that call.
    """
    return _as_part(function, forceinline=False)


def inlined(function: Function) -> Function:
    """As `kernel`, for a hot function that must melt into its callers."""
    return _as_part(function, forceinline=True)


def spliced(function: Function) -> Function:
    """Paste a function's body into each caller, so that it may call its caller back.

    numba cannot cache two kernels that call each other, but it can cache one that calls itself.
    """
    return cast(Function, numba.njit(function, inline="always"))


def replaceable(*, by: str) -> Callable[[Function], Function]:
    """As `inlined`, for a function that other rules do otherwise, in the module that `by` names.

    The code that follows is what runs, unless the first argument is the struct of those rules.
    """

    def declare(function: Function) -> Function:
        versions = _versions[function] = {}
        _replaced_in[function] = by

        @overload(function, jit_options=_OPTIONS | _AS_PART | {"forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
        def choose(*arguments: Any) -> Any:
            return versions.get(arguments[0].dtype, function)

        return function

    return declare


def replaces(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """Stand in for a replaceable function whose first argument is the struct that this one takes.

    The choice is made while compiling, so neither version costs the other any time.
    """

    def register(version: Function) -> Function:
        assert version.__module__.endswith(_replaced_in[function]), "it names another module"
        struct = next(iter(inspect.get_annotations(version).values()))
        _versions[function][struct.array(0).dtype] = version
        return version

    return register


def entry(function: Function, allocates: bool = False) -> Function:
    """Compile a function that Python calls, and keep it on disk with all that it uses."""
    source = Path(function.__code__.co_filename).resolve()
    folder = cache.folder_for(source)
    if folder is None:
        return cast(Function, _dispatcher(function, _nrt=allocates))
    # numba files the result under this path, which must be the same through any symlink.
    function.__code__ = function.__code__.replace(co_filename=str(source))
    saved = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        dispatcher = _dispatcher(function, cache=True, _nrt=allocates)
    finally:
        numba.config.CACHE_DIR = saved
    _folders[dispatcher] = folder
    dispatcher._cache.load_overload = partial(_load, dispatcher._cache)
    return cast(Function, dispatcher)


def _load(kept: Any, signature: Any, context: Any) -> Any:
    """As numba loads compiled code, but without first importing all that compiling would need."""
    rtsys.initialize(context)
    with kept._guard_against_spurious_io_errors():
        return kept._load_overload(signature, context)


class Prepared(NamedTuple):
    address: int  # for `call_entry`
    call: Callable[..., Any]
    """It checks no types, and so takes a struct as an array of its bytes, which is far quicker."""


def prepare(function: Any, *arguments: Any, title: str, takes: str = "up to a minute") -> Prepared:
    """Load or compile an entry for arguments like these, and say so if it must be compiled."""
    # numba.typeof takes milliseconds on a large struct, which is more than most deals do.
    key = function, *map(_kind_of, arguments)
    if key not in _prepared:
        notice = _Notice(function, f"Compiling {title}, which takes {takes}.")
        signature = tuple(map(numba.typeof, arguments))
        with _preparing, event.install_listener("numba:compile", notice):
            _compile(function, signature)
        compiled = function.overloads[signature]
        address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        _prepared[key] = Prepared(address, compiled.entry_point)
    return _prepared[key]


def _kind_of(argument: Any) -> Any:
    """Records and their arrays are slow to give any attribute in the usual way."""
    if isinstance(argument, np.ndarray):
        array = np.asarray(argument)
        return array.dtype, array.ndim, array.flags.c_contiguous, array.flags.forc
    return _dtype_of(argument) if isinstance(argument, np.generic) else type(argument)


def _compile(function: Any, signature: tuple[Any, ...]) -> None:
    if function in _folders:
        try:
            with cache.intact(_folders[function]):
                function.compile(signature)
        except OSError as error:
            _say(f"Cannot keep compiled code in {_folders.pop(function)}: {error.strerror}.")
            function._cache.disable()
    function.compile(signature)


class _Notice(event.Listener):  # type: ignore[misc]
    """Speaks when numba starts on a function, which it does only if the cache lacks it."""

    def __init__(self, function: Any, text: str) -> None:
        self._function = function
        self._text = text

    def on_start(self, start: Any) -> None:
        if start.data["dispatcher"] is not self._function:
            return
        under_way.append(self._text)
        if self._function in _folders:
            _say(f"{self._text} Later runs start at once.")
        else:
            _say(f"{self._text} To keep the result, set {cache.VARIABLE} to a writable folder.")

    def on_end(self, end: Any) -> None:
        if end.data["dispatcher"] is self._function:
            under_way.remove(self._text)


def _say(text: str) -> None:
    if sys.stderr:
        print(text, file=sys.stderr, flush=True)


def _dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    """Jit a function, so that f(0) and f(1) share one compilation instead of getting one each."""
    dispatcher = numba.njit(function, **_OPTIONS | options)
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda arguments, keywords: resolve(
        tuple(numba.types.unliteral(argument) for argument in arguments), keywords
    )
    return dispatcher


def _view(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    """A buffer as an array, which bounds checks cover. A store starts with its buffer."""
    word = context.get_value_type(types.int64)
    kind = signature.return_type
    fields = builder.bitcast(operands[0], word.as_pointer())
    address, length = (builder.load(cgutils.gep(builder, fields, index)) for index in range(2))
    item = context.get_data_type(kind.dtype)
    array = context.make_array(kind)(context, builder)
    size = word(context.get_abi_sizeof(item))
    data = builder.inttoptr(address, item.as_pointer())
    shape = [builder.udiv(builder.mul(length, word(8)), size)]
    context.populate_array(
        array, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()


def viewed_as(item: type) -> Callable[[Struct], Array]:
    """A function for kernels that gives a buffer as an array."""
    array_type = types.Array(numba.from_dtype(dtype_of(item)), 1, "C")
    return cast(Callable[[Struct], Array], intrinsic(lambda _, buffer: (array_type(buffer), _view)))


def _items(typing_context: Any, store: Any) -> Any:
    return types.Array(store.typeof("item"), 1, "C")(store), _view


items = cast(Callable[[Store], Array], intrinsic(_items))
words = viewed_as(int)


def _copy(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        cgutils.raw_memmove(builder, *operands, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), generate) if target == source else None


overwrite = cast(Callable[[Struct, Struct], None], intrinsic(_copy))
"""overwrite(target, source): `=` would copy a struct byte by byte, and take long to compile."""


def _call(typing_context: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        struct, *rest = cgutils.unpack_tuple(builder, operands[1])
        kinds = [types.voidptr, *arguments.types[1:]]
        convention = context.call_conv
        pointer = convention.get_function_type(types.int64, kinds).as_pointer()
        as_pointer = builder.inttoptr if arguments.types[0] == types.int64 else builder.bitcast
        values = [as_pointer(struct, cgutils.voidptr_t), *rest]
        function = builder.inttoptr(operands[0], pointer)
        status, result = convention.call_function(builder, function, types.int64, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(address, arguments), generate


call_entry = cast(Callable[[int, tuple[Any, ...]], int], intrinsic(_call))
"""For kernels: call an entry that returns an int, and pass on any error that it raises.

Its first argument is a struct or its address.
"""
