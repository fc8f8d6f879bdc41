"""Runs each command in a fork of one process that has already imported the libraries.

Importing takes ten times as long as a command's work on a test's input. A fork runs the real
entry point on the client's arguments, folder, environment and open files, and shares no state
with other commands. The server ends when its standard input is closed.
"""

import fcntl
import gc
import marshal
import os
import select
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module

from semtools.cli import launch

# What a command has imported from these packages is imported here, for the commands after it.
SHARED = (
    "semtools", "numpy", "scipy", "sklearn", "matplotlib", "pyarrow", "llvmlite", "typer", "rich",
    "rapidfuzz", "simplemma", "xopen", "threadpoolctl", "concurrent", "PIL", "pandas", "openpyxl",
)  # fmt: skip
# Only the first run on a machine needs this, and it would make every fork slower.
COMPILER = "numba"


def run_command(request, received, wanted):
    """Become the client's command. Never returns."""
    command, arguments, folder, variables, umask, descriptors = request
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # Out of the way first, since a descriptor may have arrived under another's number.
    first_free = max(descriptors) + 1
    wanted, *moved = (fcntl.fcntl(old, fcntl.F_DUPFD, first_free) for old in (wanted, *received))
    os.closerange(0, first_free)
    for old in received:
        if old >= first_free:
            os.close(old)
    for old, new in zip(moved, descriptors, strict=True):
        os.dup2(old, new)
        os.close(old)
    sys.stdin = open(0, errors="surrogateescape", closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", errors="surrogateescape", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    os.chdir(folder)
    os.umask(umask)
    os.environ.clear()
    os.environb.update(variables)
    tempfile.tempdir = None
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    sys.argv = [f"sem-{command}", *arguments]
    known, leave = set(sys.modules), os._exit

    def report_and_leave(status):
        new = [name for name in list(sys.modules) if name not in known]
        if COMPILER not in new:
            os.write(wanted, "".join(f"{n}\n" for n in new if n.startswith(SHARED)).encode())
        leave(status)

    os._exit = report_and_leave
    try:
        launch.run(command)
    except SystemExit as stop:
        sys.stdout.flush()
        leave(stop.code or 0)
    finally:
        sys.excepthook(*sys.exc_info())
        leave(1)


def import_wanted(wanted):
    names = wanted.read().split()
    for name in names:
        with suppress(Exception):
            import_module(name)
    if names:
        # Spares the forks from copying every page that the collector would look at.
        gc.freeze()


def serve(address):
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    listener.listen(64)
    ended, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    clients = {}
    with open(f"{address}.imports", "a") as reports, open(reports.name) as wanted:
        print("ready", flush=True)
        while sys.stdin not in (ready := select.select([sys.stdin, listener, ended], [], [])[0]):
            if ended in ready:
                ended.recv(4096)
            while clients and (child := os.waitpid(-1, os.WNOHANG))[0]:
                status = os.waitstatus_to_exitcode(child[1])
                with clients.pop(child[0]) as client, suppress(OSError):
                    client.send(bytes([status if status >= 0 else 128 - status]))
            if listener in ready:
                client = listener.accept()[0]
                received = socket.recv_fds(client, 1, 64)[1]
                with client.makefile("rb") as stream:
                    request = marshal.load(stream)
                import_wanted(wanted)
                if not (child := os.fork()):
                    run_command(request, received, reports.fileno())
                clients[child] = client
                for descriptor in received:
                    os.close(descriptor)
    for child in clients:
        os.kill(child, signal.SIGKILL)


serve(sys.argv[1])
