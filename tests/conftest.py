import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Each run compiles afresh. Workers and subprocesses inherit the folder.
if "NUMBA_CACHE_DIR" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="fastfuzzy-tests-")
    os.environ["NUMBA_CACHE_DIR"] = _cache.name
os.environ["MPLBACKEND"] = "agg"

settings.register_profile("seeded", deadline=None, derandomize=True, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def real():
    """Give the path of a real file, or skip."""

    def find(pattern):
        found = sorted(Path(os.environ.get("FASTFUZZY_DATA", "no such folder")).glob(pattern))
        if not found:
            pytest.skip(f"FASTFUZZY_DATA does not hold {pattern}")
        return found[0]

    return find


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in a new folder, and write text files into it."""
    monkeypatch.chdir(tmp_path)

    def write_file(text, name="table.csv", encoding="utf-8"):
        Path(name).write_bytes(text.encode(encoding))
        return name

    return write_file


@pytest.fixture
def cli(write):
    """Run a command in this process, and check its exit status."""
    from click.testing import CliRunner

    from fastfuzzy.cli.main import main

    def run(*words, status=0, input=None):
        result = CliRunner().invoke(
            main, [str(word) for word in words], input, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def study():
    from fastfuzzy.synthetic import synthetic_study

    return synthetic_study()


@pytest.fixture
def case():
    """Give the path of a small, made-up file that is easy to get wrong."""
    return Path(__file__).with_name("cases").joinpath
