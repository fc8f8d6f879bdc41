"""What a run costs before it has any work to do."""

from bench.groups.counting import WIKI
from bench.harness import Bench
from semtools.cli.launch import COMMANDS


def pipeline(bench: Bench) -> None:
    command = (
        f"cat {bench.made('1k.txt', f'head -c 1024 {WIKI}')} | sem-cooc -w 5 | sem-embed -d 10"
    )
    bench.report("the main pipeline on 1 KB", bench.time(command), target="2 s")
    for name, text in (("1 KB", "1k.txt"), ("1 MB", bench.made("1m.txt", f"head -n 3000 {WIKI}"))):
        first = bench.run(
            f'export XDG_CACHE_HOME="$PWD/cache-{name}"; {command.replace("1k.txt", text)}'
        )
        bench.report(f"the first run after installing, on {name}", first, target="15 s")


def helping(bench: Bench) -> None:
    runs = {command: bench.time(f"sem-{command} --help") for command in COMMANDS}
    slowest = max(runs, key=lambda command: runs[command].seconds)
    bench.report("the slowest --help", runs[slowest], f"sem-{slowest}", "0.3 s")
