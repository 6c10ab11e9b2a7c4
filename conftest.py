"""The --slow switch, and settings for nbval, which runs notebooks/ and solutions/."""


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)


def pytest_collectstart(collector):
    # A live picture is SVG, and its committed still is PNG. Every other output must match.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml",)
