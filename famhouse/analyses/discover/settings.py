"""What a group's results depend on, besides its members."""

from typing import NamedTuple


class Settings(NamedTuple):
    """Remote members, such as a superfamily's, need Kalign. A cluster's can be aligned to one of them."""

    min_size: int
    shuffles: int
    seed: int
    is_remote: bool
