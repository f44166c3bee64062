"""The manual's queries are tested here, because `full_file` has every kind of result."""

import pytest

from canen_db import Corpus
from tests.test_docs import PAGES, blocks


@pytest.mark.parametrize("query", [sql for page in PAGES for sql in blocks(page, "sql")])
def test_a_query_in_the_manual_gives_rows(full_file, query):
    assert len(Corpus(full_file).sql(query))
