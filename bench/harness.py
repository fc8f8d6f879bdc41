"""Running and timing command lines, and printing the comparison."""

import importlib.util
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).parent / "peers"
COLUMNS = ("job", "tool", "seconds", "peak_mb", "quality", "ratio", "target")
# A run longer than this is not repeated: noise is a small part of it.
LONG_SECONDS = 10


@dataclass(frozen=True)
class Run:
    seconds: float
    # Of the largest process in the command line.
    peak_mb: float
    out: str

    @property
    def records(self) -> list[dict[str, str]]:
        header, *rows = (line.split("\t") for line in self.out.splitlines())
        return [dict(zip(header, row, strict=True)) for row in rows]


class Bench:
    """Commands run in a scratch folder, where $DATA holds the corpora and $PEERS our scripts."""

    def __init__(self, data: Path, scratch: Path, repeats: int) -> None:
        self.data, self.scratch, self._repeats = data, scratch, repeats
        folders = [
            str(Path(sys.executable).parent),
            os.environ.get("GLOVE_BIN"),
            os.environ["PATH"],
        ]
        self.path = os.pathsep.join(filter(None, folders))
        self._environment = {
            **os.environ,
            "PATH": self.path,
            "DATA": str(data),
            "PEERS": str(PEERS),
        }
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(self, command: str) -> Run:
        # Emptying an earlier run's output takes time, which a peer that runs once would not pay.
        for name in re.findall(r" > ([\w.-]+)(?=;|$)", command):
            (self.scratch / name).unlink(missing_ok=True)
        report = self.scratch / "measured"
        done = subprocess.run(
            [sys.executable, "-S", Path(__file__).with_name("measure.py"), report, command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=self.scratch,
            env=self._environment,
        )
        if done.returncode:
            output = (done.stdout + done.stderr).decode(errors="replace")
            raise RuntimeError(f"{command} failed: {output[-800:]}")
        seconds, peak_mb = map(float, report.read_text().split())
        return Run(seconds, peak_mb, done.stdout.decode())

    def time(self, command: str) -> Run:
        """The median of a few runs. A first, short run only warms the caches."""
        first = self.run(command)
        if first.seconds > LONG_SECONDS:
            return first
        runs = sorted(
            (self.run(command) for _ in range(self._repeats)), key=lambda run: run.seconds
        )
        return runs[len(runs) // 2]

    def peer(self, command: str, *needs: str) -> Run | None:
        """Like `time`; None, with a note, unless the modules or programs it needs are installed."""
        for name in needs:
            is_program = any(os.access(Path(f, name), os.X_OK) for f in self.path.split(os.pathsep))
            if not is_program and not importlib.util.find_spec(name):
                print(f"bench: skipping a peer: {name} is not installed", file=sys.stderr)
                return None
        return self.time(command)

    def made(self, name: str, command: str) -> str:
        """A scratch file that several rows need: the command's output, made once."""
        if not (self.scratch / name).exists():
            self.run(f"({command}) > part.{name} && mv part.{name} {name}")
        return name

    def report(
        self,
        job: str,
        ours: Run,
        quality: str = "",
        target: str = "",
        peers: dict[str, tuple[Run | None, str]] | None = None,
    ) -> None:
        """`peers` gives each peer's run and quality. The ratio is its time over ours."""
        print(
            job,
            "semtools",
            f"{ours.seconds:.2f}",
            f"{ours.peak_mb:.0f}",
            quality,
            "",
            target,
            sep="\t",
        )
        for name, (run, score) in (peers or {}).items():
            if run:
                ratio = f"{run.seconds / ours.seconds:.1f}"
                print(
                    job,
                    name,
                    f"{run.seconds:.2f}",
                    f"{run.peak_mb:.0f}",
                    score,
                    ratio,
                    "",
                    sep="\t",
                )
        sys.stdout.flush()
