import mimetypes

import httpx
import pytest

import wsddb


@pytest.fixture
def get(sqlite, serving):
    def get(path):
        with wsddb.open(sqlite.fresh()) as db, serving(db) as url:
            return httpx.get(url + path, trust_env=False)

    return get


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(get):
    mimetypes.add_type("text/plain", ".js")
    assert get("main.js").headers["content-type"].startswith("text/javascript")


def test_requests_are_not_traced(get, monkeypatch):
    asked = []
    monkeypatch.setattr("opentelemetry.trace.get_tracer_provider", lambda: asked.append("traces"))
    assert get("api/status").status_code == 200
    assert not asked
