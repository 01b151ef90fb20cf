"""Real servers for tests, started on loopback and stopped afterwards."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import httpx
import pytest

REPOSITORY = Path(__file__).parent.parent


def need(present, reason):
    """Skip a test whose tool or data is absent; in CI, fail it."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`python app.py` with `flags`. It has `url`, `login_url`, `home` and `log`; it can be killed and restarted."""

    def __init__(self, home, *flags, env=None):
        self.home, self.flags, self.port = Path(home), flags, free_port()
        self.home.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home / f"server-{self.port}.log"
        inherited = {k: v for k, v in os.environ.items() if k not in ("TEXTLOOP_DATABASE_URL", "TEXTLOOP_PUBLIC_URL")}
        self.env = {**inherited, "TEXTLOOP_HOME": str(home), **(env or {})}

    def start(self):
        with self.log.open("w") as log:
            command = [sys.executable, "app.py", "--port", str(self.port), *self.flags]
            self.process = subprocess.Popen(command, cwd=REPOSITORY, env=self.env, stdout=log, stderr=log)
        deadline = time.monotonic() + 240
        while not (link := re.search(r"\S+/owner/login\S+", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                pytest.fail(f"The server did not start:\n{self.log.read_text()}")
            time.sleep(0.1)
        self.login_url = link[0]
        httpx.get(f"{self.url}/healthz", timeout=120).raise_for_status()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def owner(self):
        """A client that is logged in."""
        client = httpx.Client(base_url=self.url, headers={"X-Textloop": "1"}, timeout=120)
        assert client.get(self.login_url).status_code == 303
        return client

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()


class PostgresServer:
    """A PostgreSQL cluster of its own, in a temporary folder."""

    def __enter__(self):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        need(found, "PostgreSQL is not installed")
        self.bin, self.port = Path(found).resolve().parent, free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="textloop-pg-"))
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-D", "data", "-U", "textloop", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "-D", "data", "-o", options, "-l", "log", "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "textloop", name)
        return f"postgresql://textloop@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self.bin / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)
