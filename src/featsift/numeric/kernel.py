"""How loops are compiled.

Compiling is what a new user waits for, and numba is slow at numpy's functions, at expressions on
whole arrays and at assigning one array to another. So kernels are plain loops.
"""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, **options: object) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL.

    numba files the result under the function's name, and notices edits to its own file only. So
    the name gains a digest of the files from which it can take constants and functions.
    """
    function.__qualname__ += f"_{_digest_of_imports(function.__module__)}"
    return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS, **options)(function))


def subkernel(function: Function) -> Function:
    """Compile as a part of the kernels that call it, which takes less time than a kernel does."""
    return cast(Function, register_jitable(**OPTIONS)(function))


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be taken in any order, so that they vectorise."""
    return kernel(function, fastmath={"reassoc"})


@cache
def _digest_of_imports(module: str) -> str:
    """A digest of all that the module imports from its own package, directly or not."""
    reached, waiting = {module}, [module]
    while waiting:
        new = _imports(waiting.pop()) - reached
        reached |= new
        waiting.extend(new)
    sources = (_source(name) for name in sorted(reached))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:10]


@cache
def _imports(module: str) -> frozenset[str]:
    names: list[str] = []
    for statement in ast.parse(_source(module)).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            names += [f"{statement.module}.{alias.name}" for alias in statement.names]
            names.append(statement.module)
    package = module.partition(".")[0]
    return frozenset(n for n in names if n in sys.modules and n.partition(".")[0] == package)


def _source(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()
