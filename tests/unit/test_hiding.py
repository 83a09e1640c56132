import subprocess
import sys


def test_the_parser_loads_no_torch_and_leaves_it_importable():
    script = "import sys, turnkeep_infra.models.parser; print('spacy' in sys.modules, 'torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True False\n"
