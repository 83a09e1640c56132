import shutil
import subprocess

import pytest


def run_npm(folder, *arguments):
    if not shutil.which("npm"):
        pytest.skip("needs Node and npm")
    return subprocess.run(
        ["npm", "--silent", *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
