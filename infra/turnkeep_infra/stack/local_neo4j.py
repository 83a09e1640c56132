"""Neo4j Community, from its makers' Maven artifacts. It is GPLv3: downloaded and run, never shipped."""

import hashlib
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from turnkeep_infra.stack import installs
from turnkeep_infra.stack.home import LOOPBACK, Home, State, cache_folder, write_private
from turnkeep_infra.stack.programs import Program
from turnkeep_schemas.errors import SetupError
from turnkeep_schemas.settings import Settings

VERSION = "5.26.30"

_JARS = Path(__file__).with_name("neo4j-jars.txt")
_OPTIONS = {
    "server.http.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "server.memory.pagecache.size": "128m",
    "db.memory.transaction.max": "128m",
    "db.transaction.timeout": "15s",
    "db.transaction.monitor.check.interval": "250ms",
    # Keep no more old transaction logs than recovery needs: they hold erased text.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "1m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.checkpoint.interval.time": "1m",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
}
_JAVA_OPTIONS = (
    "-Xmx512m",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
)


def prepare(settings: Settings, home: Home, state: State, report: installs.Report) -> Program:
    folder = cache_folder(settings) / f"neo4j-{VERSION}"
    installs.once(folder, "Neo4j", report, lambda to: _download(settings, to, report))
    java = [str(installs.java(settings, report)), *_JAVA_OPTIONS, "-cp", str(folder / "*")]
    data, port, password = home.folder("neo4j"), state.port("neo4j"), state.password("neo4j")
    address = f"{LOOPBACK}:{port}"
    options = {"server.bolt.listen_address": address, "server.bolt.advertised_address": address, **_OPTIONS}
    configuration = home.folder("neo4j/conf")
    write_private(configuration / "neo4j.conf", "".join(f"{name}={value}\n" for name, value in options.items()))
    if not (data / "data" / "dbms" / "auth.ini").exists():
        _set_password(java, data, password)
    server = "org.neo4j.server.CommunityEntryPoint"
    return Program(
        "neo4j",
        [*java, server, f"--home-dir={data}", f"--config-dir={configuration}", "--console-mode"],
        store=True,
        addresses={"neo4j_url": f"bolt://{address}", "neo4j_user": "neo4j", "neo4j_password": password},
    )


def _set_password(java: list[str], data: Path, password: str) -> None:
    result = subprocess.run(
        [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password],
        env=os.environ | {"NEO4J_HOME": str(data), "NEO4J_CONF": str(data / "conf")},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise SetupError(f"Neo4j could not set its password: {result.stderr.strip()[-400:]}")


def _download(settings: Settings, folder: Path, report: installs.Report) -> None:
    import jgo

    mirror = {"mirror": settings.maven_repository.rstrip("/")} if settings.maven_repository else None
    maven = jgo.MavenContext(repo_cache=folder / "downloads", remote_repos=mirror, timeout=60)
    jars = [line.split() for line in _JARS.read_text().splitlines() if not line.startswith("#")]

    def fetch(jar: list[str]) -> None:
        coordinates, checksum = jar
        group, name, version, *classifier = coordinates.split(":")
        artifact = maven.project(group, name).at_version(version).artifact(classifier="".join(classifier))
        file = Path(artifact.resolve())
        if hashlib.sha256(file.read_bytes()).hexdigest() != checksum:
            raise SetupError(f"The download of {coordinates} does not have the expected SHA-256.")
        file.rename(folder / f"{group}.{file.name}")

    pool = ThreadPoolExecutor(8)
    try:
        for done, _ in enumerate(pool.map(fetch, jars), 1):
            if done % 50 == 0:
                report(f"Installing Neo4j: {done} of {len(jars)} files")
    finally:
        pool.shutdown(cancel_futures=True)
