"""The package works from a wheel, away from the checkout and with no search program."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT


@pytest.mark.program("uv")
def test_the_demo_runs_from_a_wheel(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    # The wheel's kernels are compiled anew, and optimising them takes longer than the demo's few proteins would gain.
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PATH": "", "NUMBA_OPT": "0"}

    def python(*arguments):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    assert python("-c", "import famhouse; print(famhouse.__file__)").startswith(str(tmp_path / "site"))
    said = python("-m", "famhouse", "demo")
    assert "with builtin" in said and "SIMULATED" in said and "Try next" in said
    assert "simulated activity of" in said and "aminotransferase" in said
