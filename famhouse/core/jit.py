"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numba.extending

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, cache on disk, and release the GIL: callers spread the work over threads."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """An operation for kernels that is written as LLVM instructions. Callers omit the typing context."""
    return cast(Callable[..., Any], numba.extending.intrinsic(definition))
