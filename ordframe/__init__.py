"""Ordinal classification: find the order of the classes, classify with it, evaluate the result."""

import lazy_loader

__version__ = "0.2.0"

# The names in __init__.pyi load on first use: scikit-learn and Numba take over a second to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("testing")  # It needs an extra, which `from ordframe import *` must do without.
