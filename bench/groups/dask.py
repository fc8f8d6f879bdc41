"""One large file, counted by Dask workers on this machine."""

from bench.groups.counting import WIKI
from bench.harness import Bench


def workers(bench: Bench) -> None:
    text = bench.made("three.txt", f'python "$PEERS/../grow.py" {WIKI} 3')
    alone = bench.run(f"sem-cooc -j 1 {text} > local.npz")
    bench.report("window counts of 49 million tokens, -j 1", alone)
    from distributed import LocalCluster

    seconds = []
    for count in (1, 2):
        with LocalCluster(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            command = f"sem-cooc --cluster {cluster.scheduler_address}"
            # The workers import and load the kernels.
            bench.run(f"head -n 1000 {text} > few.txt; {command} few.txt > /dev/null")
            ours = bench.run(f"{command} {text} > cluster.npz")
        bench.run("cmp local.npz cluster.npz")
        seconds.append(ours.seconds)
        quality = f"the same bytes; {seconds[0] / ours.seconds:.2f} times as fast as one"
        bench.report(f"the same on Dask workers: {count}", ours, quality)
