"""The --slow switch, and settings for nbval, which runs notebooks/ and solutions/."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --slow")


def pytest_report_header(config):
    if not config.getoption("--slow"):
        return "Browser, install and second-language tests are left out. --slow runs them too."
    return None


def is_slow_by_nature(item):
    """Whether a test needs a browser or the built site, or runs a translated notebook."""
    if item.path.suffix == ".ipynb":
        return item.path.parent.name != "en"
    return not {"has_browser", "site"}.isdisjoint(getattr(item, "fixturenames", ()))


@pytest.hookimpl(tryfirst=True)  # so that `-m slow` sees the marks
def pytest_collection_modifyitems(config, items):
    for item in filter(is_slow_by_nature, items):
        item.add_marker("slow")
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)


def pytest_collectstart(collector):
    # A live picture is SVG, and its committed still is PNG. Every other output must match.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml",)
