"""They are tried here, where there is a database with every kind of result."""

import pytest

from canen_db import Corpus
from tests.test_docs import PAGES, blocks


@pytest.mark.parametrize("query", [one for page in PAGES for one in blocks(page, "sql")])
def test_a_query_in_the_manual_gives_rows(full_file, query):
    assert len(Corpus(full_file).sql(query))
