import pytest


@pytest.fixture(autouse=True)
def audience():
    """Leaves messages as a user in Python gets them."""
