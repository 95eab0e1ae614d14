import html

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from passerby.promotion.card import public_address
from passerby.release.markdown import code, table


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://ann:s3cret@example.org/a/b.git", "https://example.org/a/b.git"),
        ("https://s3cret@example.org:8443/b?token=s3cret#s3cret", "https://example.org:8443/b"),
        ("https://ann:s3@cret@example.org/b", "https://example.org/b"),
        ("https://ann:s3/cret@example.org/b", None),
        ("git@example.org:a/b.git", "example.org:a/b.git"),
        ("file:///home/ann/b", None),
        ("/home/ann/b", None),
        ("", None),
    ],
)
def test_a_remotes_address_loses_its_credentials(url, shown):
    assert public_address(url) == shown


@given(st.text("`|\\<>[]()!*_&#@ aé", min_size=1).map(str.strip).filter(bool))
@example("<img src=x> | [a](b) `` \\|")
def test_a_name_stays_text_in_a_table(name):
    page = MarkdownIt().enable("table").render(table(["a", "b"], [[code(name), "next"]]))
    assert f"<td><code>{html.escape(name)}</code></td>\n<td>next</td>" in page


def test_a_name_stays_on_its_line():
    assert code("a\n# b\udcff") == r"`a\n# b\udcff`"
