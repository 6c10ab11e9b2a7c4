"""The site in WebKit, which is the engine of every browser on an iPhone. Debian's build is used."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from browser import PATIENCE
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from website.student import EXERCISES, LESSON

HAS_SNAPSHOT = """const done = arguments[0];
caches.open("rlcourse /course/ snapshot").then(c => c.keys()).then(keys => done(keys.length))"""


@pytest.fixture
def webkit():
    driver = shutil.which("WebKitWebDriver")
    if not (driver and shutil.which("Xvfb")):
        is_required = os.environ.get("CI") == "true" and sys.platform == "linux"
        (pytest.fail if is_required else pytest.skip)("install webkit2gtk-driver and xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="ascii") as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
            options.add_argument("--automation")
            service = webdriver.WebKitGTKService(driver, env=environment)
            with webdriver.WebKitGTK(options, service) as running:
                running.implicitly_wait(PATIENCE)
                yield running
        finally:
            screen.terminate()


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of itself
def test_a_lesson_and_a_check_work_and_then_work_offline_from_the_snapshot(webkit, host):
    def find(selector):
        element = webkit.find_element(By.CSS_SELECTOR, selector)
        webkit.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def until(condition):
        WebDriverWait(webkit, PATIENCE).until(lambda _: condition())

    webkit.get(f"{host.url}bn/{LESSON}.html")
    find(".rlcourse [name=gamma]").send_keys(Keys.ARROW_LEFT)
    until(lambda: "0.89 × 10" in webkit.execute_script("return document.body.textContent"))
    find(".rlcourse-question [type=text]").send_keys("1234", Keys.ENTER)
    assert find(".verdict.wrong").text
    assert webkit.execute_script("return document.querySelectorAll('.warning').length") == 1
    assert not find("#old_browser").is_displayed()

    webkit.get(f"{host.url}en/{EXERCISES}.html")
    find("#wave_arrival .cm-content").send_keys(Keys.CONTROL, "a")
    find("#wave_arrival .cm-content").send_keys("wave_arrival = 1234")
    find("#wave_arrival [name=check]").click()
    find("#wave_arrival [name=accept]").click()
    assert "✗ wave_arrival" in find("#check-wave_arrival .diagnosis").text
    find("html[data-kept=true]")
    until(lambda: webkit.execute_async_script(HAS_SNAPSHOT))

    host.cut()
    webkit.refresh()
    assert "1234" in find("#wave_arrival .cm-content").text
    find("#wave_arrival [name=check]").click()
    assert "✗ wave_arrival" in find("#check-wave_arrival .diagnosis").text
