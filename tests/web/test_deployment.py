"""The real command as it is deployed: with worker processes, beside another, and behind nginx."""

import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.corpora import BANK_LAND, BANK_MONEY
from wsddb.workers.schedule import WORTH_SENDING

# The location block is the one that docs/web.md gives.
NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;
events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen 127.0.0.1:{port};
        location /wsddb/ {{
            proxy_pass {url};
            proxy_set_header Host $http_host;
            client_max_body_size 2m;
        }}
    }}
}}
"""


@contextmanager
def command(location, *options):
    arguments = [sys.executable, "-m", "wsddb", "serve", "--port", "0", "--db", location, *options]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            urls = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in process.stderr)
            yield psutil.Process(process.pid), next(filter(None, urls))[0]
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


def client(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=120)


def test_workers_give_the_serial_answers_and_see_another_servers_lessons(db, location, serving):
    def ask(web, number):
        text = f"The {number} banks closed. " + "The boss drank tea. " * (WORTH_SENDING // 19)
        body = {"text": text, "method": "first-sense", "top": 2}
        return web.post("api/tag", json=body).raise_for_status().json()

    with (
        command(location, "--workers", "2") as (process, url),
        client(url) as web,
        serving(db) as other_url,
        client(other_url) as other,
    ):
        with ThreadPoolExecutor(3) as pool:
            together = list(pool.map(ask, [web] * 3, range(3)))
        assert len(workers := process.children(recursive=True)) >= 2
        assert together[0] == ask(other, 0)
        assert [tags[0]["sense_key"] for tags in together] == [BANK_LAND] * 3

        lesson = {"text": "The 1 banks closed.", "word": "bank", "sense_key": BANK_MONEY}
        other.post("api/lessons", json=lesson).raise_for_status()
        assert ask(web, 1)[0]["sense_key"] == BANK_MONEY
    psutil.wait_procs(workers, timeout=10)
    assert not [w for w in workers if w.is_running() and w.status() != psutil.STATUS_ZOMBIE]


def test_a_port_that_is_taken(site, cli):
    db, url = site
    busy = cli("serve", "--port", httpx.URL(url).port, "--db", db.store.location)
    assert (busy.returncode, "cannot listen" in busy.stderr) == (1, True)


@pytest.fixture(scope="module")
def proxy(site, serving, tmp_path_factory):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("install nginx to test behind a proxy")
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    with serving(site[0], other_names=["words.example"]) as url:
        settings = NGINX.format(folder=folder, temporary=temporary, port=port, url=url)
        (folder / "nginx.conf").write_text(settings)
        with subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
            try:
                while not (folder / "pid").exists():  # written once it listens
                    assert process.poll() is None
                    time.sleep(0.02)
                yield f"http://127.0.0.1:{port}/wsddb/"
            finally:
                process.terminate()


def test_the_api_behind_a_proxy(proxy):
    own = {"Host": "words.example:8443", "Origin": "https://words.example:8443"}
    text = {"text": "The bank paid.", "method": "first-sense"}
    lesson = {"text": "The bank paid.", "word": "bank", "sense_key": BANK_MONEY}
    with client(proxy) as web:
        for path, body, headers, status in [
            ("tag", text, own, 200),
            ("tag", text, {**own, "Origin": "https://other.example"}, 403),
            ("tag", text, {"Host": "other.example"}, 400),
            ("pipe", {"texts": [" " * 99_000] * 12, "method": "first-sense"}, own, 200),
            ("lessons", lesson, own, 403),
            ("lessons", lesson, {"Host": "localhost"}, 403),
        ]:
            assert web.post(f"api/{path}", json=body, headers=headers).status_code == status


def test_the_page_under_a_proxys_path(proxy, browse):
    page = browse(proxy)
    page.goto("./")
    expect(page.locator(".sense").first).to_be_visible()
    page.goto("./#review/bank")
    expect(page.locator(".commands")).to_contain_text("read-only")
    page.goto("./#induce/zorb")
    expect(page.locator(".cluster")).to_be_visible()
    expect(page.locator(".teach, .adopt, .choice:enabled")).to_have_count(0)
    page.goto("./#api")
    expect(page.locator("pre")).to_contain_text(f"{proxy}api/tag")
