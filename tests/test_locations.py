import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsddb.locations import hide_passwords

# The Qs mark a password's parts, and stand nowhere else.
VISIBLE = string.ascii_lowercase + string.digits + string.punctuation


def passwords(alphabet):
    return st.lists(st.text(alphabet, max_size=4), min_size=2, max_size=4).map("Q".join)


MESSAGES = st.sampled_from(["{}", "No such file: '{}'", "/home/ann/{}: no", "a: b\n{} (c)\nd"])
SCHEMES = st.sampled_from(
    ["postgresql://", "postgres:/", "postgresql//", "postgresql/", "Postgres:", "https://"]
)


@given(MESSAGES, SCHEMES, st.sampled_from(["ann", "", "ann@corp"]), passwords(VISIBLE + " "))
def test_a_urls_password_is_hidden(message, scheme, user, password):
    hidden = hide_passwords(message.format(f"{scheme}{user}:{password}@host:5432/db"))
    assert "Q" not in hidden
    assert "@host:5432/db" in hidden


@given(
    MESSAGES,
    st.sampled_from(
        [
            "ann:x{}@host/db",
            "postgresql://ann:x{}",
            "postgresql://host/db?password=x{}&sslmode=require",
            "postgresql://host/db&password=x{}",
            "postgresql://host/db?user=ann;sslpassword%3Dx{}",
            "host=h PASSWORD = x{} dbname=d",
            "PGPASSWORD=x{}",
        ]
    ),
    passwords(VISIBLE.replace("@", "")),
)
def test_a_password_is_hidden_in_other_forms(message, form, password):
    assert "Q" not in hide_passwords(message.format(form.format(password)))


@given(passwords(VISIBLE.replace("@", "") + " "))
def test_a_quoted_password_is_hidden_whole(password):
    quoted = password.replace("\\", "\\\\").replace("'", "\\'")
    assert hide_passwords(f"password='{quoted}' dbname=d") == "password=*** dbname=d"


@pytest.mark.parametrize(
    "text",
    ["postgresql://ann: Q://Q@host", "postgresql://a@h:1/db&password=Q@Q", "ann:Qpwd=Q@host"],
)
def test_a_password_may_look_like_another_form(text):
    assert "Q" not in hide_passwords(text)


def test_two_urls_stay_two():
    hidden = hide_passwords("from postgresql://a:x@one/db to postgresql://b:y@two/db")
    assert hidden == "from postgresql://a:***@one/db to postgresql://b:***@two/db"
    assert hide_passwords(hidden) == hidden


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://ann@host:5432/db: password authentication failed",
        "postgresql://one:5432,[::1]:5433/db",
        "no scheduler at tcp://127.0.0.1:8786.",
        "a.conllu, line 2: bank%1:14:00:: is not a sense of 'ann@example.org'",
        r"C:\Users\ann@corp\wsddb.sqlite",
    ],
)
def test_other_text_is_left_alone(text):
    assert hide_passwords(text) == text
