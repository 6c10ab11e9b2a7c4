"""The real command: whom it answers, and what is left when it ends."""

import json
import re
import signal
import sys
import time
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from desk.week import desk
from grading.classroom import table


def ask(link, path="", form=None, **headers):
    """The reply's status, text and headers. A path that starts with / leaves the token out."""
    address = urlsplit(link)
    connection = HTTPConnection(address.netloc, timeout=60)
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    path = path if path.startswith("/") else address.path + path
    connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
    reply = connection.getresponse()
    text = reply.read().decode()
    connection.close()
    return reply.status, text, reply.headers


def give_score(link, score, **headers):
    page = ask(link, "mark")[1]
    action = unescape(re.search(r'action="([^"]*do=set_score[^"]*)"', page)[1])
    form = {
        "state": re.search(r'name="state" value="(\w+)"', page)[1],
        "seen": re.search(r'data-seen="(\d+)"', page)[1],
    }
    return ask(link, action, form | {"score": score}, **headers)


def test_only_the_link_s_holder_is_answered_and_only_from_the_desk_s_own_page(out):
    with desk(out) as (_, link):
        assert urlsplit(link).hostname == "127.0.0.1"
        status, page, headers = ask(link)
        assert status == 200 and "To do for hw" in page
        assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
        for path in "/", "/week", "/wrong/week", "/desk.js":
            assert ask(link, path)[0] == 403
        assert ask(link, Host="example.invalid")[0] == 403
        assert give_score(link, "4", Origin="http://example.invalid")[0] == 403
        assert ask(link, "file?name=../../.rlcourse/seed.json")[0] == 404
        assert "Not saved. 5 is out" in json.loads(give_score(link, "5")[1])["problem"]
        assert "বাকি কাজ" in ask(link, **{"Accept-Language": "bn-BD,bn"})[1]
    assert not any(row["score"] for row in table(out / "grades.csv"))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell command")
def test_the_link_that_starts_the_browser_works_once(tmp_path, monkeypatch):
    noted = tmp_path / "link"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo %s > {noted}'")
    with desk(tmp_path / "new", launch=True) as (_, link):
        while not (noted.exists() and noted.read_text().endswith("\n")):
            time.sleep(0.05)
        first, second = (ask(noted.read_text().strip()) for _ in range(2))
        assert (first[0], first[2]["Location"]) == (302, urlsplit(link).path)
        assert second[0] == 403 and urlsplit(link).path not in noted.read_text()
        assert "Drop the download" in ask(link)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", ["SIGHUP", pytest.param("SIGINT", marks=pytest.mark.slow)])
def test_closing_the_terminal_leaves_the_tables_up_to_date(out, stop):
    with desk(out) as (process, link):
        assert json.loads(give_score(link, "২.৫")[1])["saved"]
        process.send_signal(getattr(signal, stop))
        assert process.wait() == 0
    assert [row["score"] for row in table(out / "grades.csv") if row["score"]] in (["2.5"], ["8.5"])
    assert (out / "upload/hw/feedback.zip").exists()
