"""Runs the real program, away from the developer's own settings."""

import json
import os
import subprocess
from dataclasses import dataclass

INHERITED = ("PATH", "TMPDIR", "ASAN_OPTIONS", "UBSAN_OPTIONS")
TIME_LIMIT_SECONDS = 600


@dataclass
class Run:
    code: int
    stdout: bytes
    stderr: bytes

    @property
    def out(self):
        return self.stdout.decode()

    @property
    def err(self):
        return self.stderr.decode()

    @property
    def records(self):
        """Every line of --json."""
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def result(self):
        """The last line of --json."""
        return self.records[-1]


class Program:
    """A command with a working folder, an environment, and flags that follow every call's own."""

    def __init__(self, command, folder, env=None, flags=()):
        self.command, self.folder, self.flags = list(command), folder, list(flags)
        self.env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.env |= {"HOME": str(folder), "KRB5CCNAME": f"FILE:{folder}/no-tickets", **(env or {})}

    def on(self, cluster):
        """The same program, with the flags that log it in to `cluster` as etl."""
        flags = ["--conf", cluster.conf, "--keytab", cluster.keytab]
        if cluster.options.hive_auth != "KERBEROS":
            flags += ["--hive-user", "etl", "--hive-password-file", cluster.password_file]
        return Program(self.command, self.folder, self.env, flags)

    def start(self, *args, env=None, cwd=None, **popen):
        """A Popen, with pipes for all three streams unless told otherwise."""
        return subprocess.Popen(
            [str(word) for word in (*self.command, *args, *self.flags)],
            cwd=cwd or self.folder,
            env=self.env | {name: str(value) for name, value in (env or {}).items()},
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | popen,
        )

    def __call__(self, *args, code=0, stdin=b"", **options):
        """Runs to the end, and asserts the exit code unless `code` is None."""
        with self.start(*args, **options) as process:
            try:
                data = stdin.encode() if isinstance(stdin, str) else stdin
                stdout, stderr = process.communicate(data, timeout=TIME_LIMIT_SECONDS)
            finally:
                process.kill()
        assert code in (None, process.returncode), (
            f"{args} gave exit code {process.returncode}, not {code}\n"
            + (stderr + (stdout or b"")[-2000:]).decode(errors="replace")
        )
        return Run(process.returncode, stdout, stderr)
