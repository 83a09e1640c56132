"""Installs into the cache: each part once, whole or not at all, whoever else is installing."""

import asyncio
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from turnkeep_infra.stack.home import cache_folder
from turnkeep_schemas.errors import SetupError
from turnkeep_schemas.settings import Settings

Report = Callable[[str], None]

# Postgres's major version is the format of its data folder.
POSTGRES = ("postgresql 18.*", "pgvector 0.8.*")
REDIS = ("redis-server 8.*",)

_JAVA_VERSIONS = ("17", "21")
# The rest of what openjdk asks for is fonts and X11, which a server does without.
_JAVA_PACKAGES = frozenset({"openjdk", "libgcc", "libstdcxx", "libzlib"})


def once(folder: Path, what: str, report: Report, install: Callable[[Path], None]) -> Path:
    done = folder / ".installed"
    if done.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not done.exists():
                report(f"Installing {what}")
                shutil.rmtree(folder, ignore_errors=True)
                install(folder)
                done.touch()
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"Could not install {what} into {folder}: {error}") from error
    return folder


def conda(settings: Settings, prefix: Path, specs: tuple[str, ...], only: frozenset[str] | None = None) -> None:
    import rattler

    async def run() -> None:
        downloads = cache_folder(settings) / "conda"
        records = await rattler.solve(
            [settings.conda_channel],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        wanted = [record for record in records if not only or record.name.normalized in only]
        await rattler.install(wanted, prefix, cache_dir=downloads / "packages", show_progress=False)

    asyncio.run(run())


def parser(settings: Settings, report: Report = lambda _: None) -> Path:
    """The folder of spaCy's `en_core_web_md`."""
    if settings.parser_path:
        return settings.parser_path

    async def download(folder: Path) -> None:
        import rattler
        from rattler.package_streaming import download_and_extract

        # `rattler.install` would bring a Python and a spaCy of its own along.
        gateway = rattler.Gateway(cache_dir=cache_folder(settings) / "conda" / "index")
        spec = "spacy-model-en_core_web_md ==3.8.0"
        found = await gateway.query([settings.conda_channel], ["noarch"], [spec], recursive=False)
        record = found[0][-1]
        await download_and_extract(rattler.Client.default_client(), record.url, folder, record.sha256)

    folder = cache_folder(settings) / "en_core_web_md-3.8.0"
    once(folder, "the English parser", report, lambda target: asyncio.run(download(target)))
    return folder / "site-packages" / "en_core_web_md" / folder.name


def java(settings: Settings, report: Report) -> Path:
    """The machine's Java if Neo4j supports its version, else one of our own."""
    if found := shutil.which("java"):
        banner = subprocess.run([found, "-version"], capture_output=True, text=True).stderr
        if (version := re.search(r'version "(\d+)', banner)) and version[1] in _JAVA_VERSIONS:
            return Path(found)
    folder = cache_folder(settings) / "openjdk-21"
    once(folder, "Java 21", report, lambda prefix: conda(settings, prefix, ("openjdk 21.*",), _JAVA_PACKAGES))
    return folder / "lib" / "jvm" / "bin" / "java"
