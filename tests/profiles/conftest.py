"""A warehouse small enough to work out by hand."""

import pytest

from tests.profiles.tiny import SCORES, load_tiny


@pytest.fixture
def tiny(warehouse, tmp_path):
    return load_tiny(warehouse, tmp_path, SCORES)
