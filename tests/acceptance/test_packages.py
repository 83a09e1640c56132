"""The wheels and the npm package, built, installed outside the checkout, and used."""

import re
import shutil
import subprocess
import sys
import zipfile

from tests.support.generated import ROOT, write_typescript_types
from tests.support.node import run_npm

TYPESCRIPT = ROOT / "clients" / "typescript"


def run_uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def build_wheel(source, folder, *options):
    run_uv("build", *options, "--out-dir", folder, source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_the_light_client_works_alone_is_small_and_shares_no_file_with_the_server(system, tmp_path):
    light, full = build_wheel(ROOT / "clients" / "python", tmp_path / "a"), build_wheel(ROOT, tmp_path / "b", "--wheel")
    assert set(zipfile.ZipFile(light).namelist()).isdisjoint(zipfile.ZipFile(full).namelist())
    assert "turnkeep/console/pages/fact.js" in zipfile.ZipFile(full).namelist()
    run_uv(
        "pip",
        "install",
        "--dry-run",
        "--python-platform=windows",
        "--only-binary=:all:",
        "--target",
        tmp_path / "w",
        light,
    )
    run_uv("venv", "--python", sys.executable, venv := tmp_path / "venv")
    run_uv("pip", "install", "--python", venv, "--constraint", ROOT / "constraints.txt", light)
    assert sum(file.stat().st_size for file in (venv / "lib").rglob("*")) < 30e6

    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "clients" / "python" / "README.md").read_text(), re.DOTALL)
    script = f"from turnkeep_client import *; import turnkeep_client.adapters.bridge\n{example}"
    used = subprocess.run(
        [venv / "bin" / "python", "-I", "-c", script], env=system.exports, cwd=tmp_path, capture_output=True
    )
    assert b"allergic to peanuts" in used.stdout, used.stderr


def test_the_npm_package_has_current_types_and_works_with_the_ai_sdk(system, client, user, tmp_path, closed_port):
    source = shutil.copytree(TYPESCRIPT, tmp_path / "source", ignore=shutil.ignore_patterns("node_modules", "dist"))
    run_npm(source, "--version")
    write_typescript_types(source)
    assert (source / "src" / "schema.ts").read_text() == (TYPESCRIPT / "src" / "schema.ts").read_text(), (
        "make generated"
    )
    run_npm(source, "pack")

    (app := tmp_path / "app").mkdir()
    (app / "package.json").write_text('{"type": "module"}')
    run_npm(app, "install", "--no-audit", *source.glob("*.tgz"), "ai@7", "zod@4", "typescript@5", "@types/node@20")
    shutil.copy(ROOT / "examples" / "with_ai_sdk.ts", app)
    shutil.copy(ROOT / "tests" / "acceptance" / "use_the_client.ts", app)
    (app / "readme.ts").write_text(re.findall(r"```ts\n(.*?)```", (TYPESCRIPT / "README.md").read_text(), re.DOTALL)[0])
    options = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023"]
    subprocess.run(
        [app / "node_modules" / ".bin" / "tsc", *options, "use_the_client.ts", "readme.ts"], cwd=app, check=True
    )

    def run_node(*arguments):
        return subprocess.check_output(
            ["node", *arguments], cwd=app, env=system.environment | system.exports, text=True
        )

    assert "allergic to peanuts" in run_node("readme.js")
    run_node("use_the_client.js", user, f"http://127.0.0.1:{closed_port}")
    assert [turn.content for turn in client.list_turns(user, conversation="second").items] == [
        "Give me a satay sauce recipe",
        "Use seeds.",
    ]
