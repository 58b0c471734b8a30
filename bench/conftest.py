import os
from collections import defaultdict

import pytest

from . import tables
from .pages import publish

os.environ["POLARS_MAX_THREADS"] = "1"  # It is read once, on import.
ROWS = defaultdict(list)


def pytest_addoption(parser):
    parser.addoption("--publish", action="store_true", help="rewrite docs/performance.md's tables")


def pytest_configure(config):
    config.addinivalue_line("markers", "gate: a quick case that fails below its floor")


@pytest.fixture
def table():
    return ROWS


@pytest.fixture
def record(request):
    """Add a row to the table that is named after the test's file."""
    rows = ROWS[request.path.stem.removeprefix("test_")]
    return lambda what, measured, target="", met=True: rows.append((what, measured, target, met))


@pytest.fixture
def is_gate(request):
    return request.config.option.markexpr == "gate"


def pytest_terminal_summary(terminalreporter, exitstatus, config):
    written = {
        name: getattr(tables, "ratios" if name in ("ratios", "avx2") else "figures")(rows)
        for name, rows in ROWS.items()
    }
    for text in written.values():
        terminalreporter.write_line(f"\n{text}")
    if config.option.publish and exitstatus == 0:
        publish("performance.md", {"machine": tables.machine(), **written})
