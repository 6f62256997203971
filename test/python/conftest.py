import os

import pytest


@pytest.fixture
def folder():
    return os.environ["TOKENIZER_LENS_MODEL"]
