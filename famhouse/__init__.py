"""famhouse: a protein annotation warehouse on DuckDB and Parquet."""

from typing import TYPE_CHECKING, Any

from famhouse.errors import DataError, FamhouseError, InputError, UsageError

if TYPE_CHECKING:
    from famhouse.warehouse import Warehouse

__all__ = ["DataError", "FamhouseError", "InputError", "UsageError", "Warehouse"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `famhouse --help` does not pay for DuckDB.
    if name == "Warehouse":
        from famhouse.warehouse import Warehouse

        return Warehouse
    raise AttributeError(name)
