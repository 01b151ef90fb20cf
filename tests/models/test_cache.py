import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from textloop.models.cache import cached_table

WORDS = st.text("ab \x01é😀", max_size=5)


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(given_words=st.dictionaries(WORDS, WORDS), numbers=st.integers(0, 300), other=WORDS)
def test_a_cached_table_holds_what_its_dict_does(tmp_path, monkeypatch, given_words, numbers, other):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    words = given_words | {f"a{number}": str(-number) for number in range(numbers)}
    for make in (lambda: words, lambda: pytest.fail("made twice")):
        table = cached_table(words, make)
        assert (dict(table), len(table)) == (words, len(words))
        assert (table.get(other), table.get("\ud800")) == (words.get(other), None)
