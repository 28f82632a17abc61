"""Solve Klondike and Scorpion solitaire, and measure how often they can be won.

The names in `__init__.pyi` are the whole public interface. Each is imported on first use, so
that `import kabale` loads neither numba nor pandas.
"""

import lazy_loader

from kabale._version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
