"""The team deployment's throughput beside `pageimprover crop`, and saves during an ingest.

python -m benchmarks.deployment FULL_SIZE_FOLDER [--count 150]
"""

import random
import statistics
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.captures import evict, make_captures
from benchmarks.saving import save
from benchmarks.speed import crop
from benchmarks.timing import seconds
from harness.installation import Client
from harness.team import team

OPERATORS, SECONDS_A_SPREAD = 20, 2


def work(client: Client, stop: threading.Event) -> list[float]:
    """A request that fails raises, and so ends the benchmark."""
    tab, times = str(uuid.uuid4()), []
    while not stop.wait(random.uniform(0.5, 1.5) * SECONDS_A_SPREAD):
        spread = client("work/claim", {"tab": tab, "book": 1})["items"][0]["spread"]
        start = time.perf_counter()
        client(f"spreads/{spread['id']}/edits", {"revision": spread["revision"]})
        times.append(1000 * (time.perf_counter() - start))
    return times


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=150)
def main(originals: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, team(Path(scratch, "home"), s3=False) as server:
        paths = make_captures(originals, folder := Path(scratch, "book"), count)
        clients = server.people(**{f"person{number}": "supervisor" for number in range(OPERATORS)})
        server.python("fabricate.book('In review', 3000, range(3001))")
        server.up()
        evict(paths)
        alone = seconds(lambda: crop(folder))
        (worker := server.working_process()).suspend()
        server.run("add", "Timed", folder, "--direction=ltr")
        evict(list(server.home.glob("files/masters/*/*")))
        worker.resume()
        queued = seconds(lambda: clients[0].wait_for_stage(2, "calibrating", pause=0.4))

        stop = threading.Event()
        with ThreadPoolExecutor(OPERATORS) as pool:
            working = [pool.submit(work, client, stop) for client in clients]
            try:
                server.run(
                    "upload",
                    server.address,
                    folder,
                    "--direction=ltr",
                    f"--token={clients[0].token}",
                ).check_returncode()
                clients[0].wait_for_stage(3, "calibrating", pause=0.4)
            finally:
                stop.set()
        times = [ms for each in working for ms in each.result()]
        middle, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    save(
        "deployment",
        crop_ms=1000 * alone / count,
        worker_ms=1000 * queued / count,
        share=alone / queued,
        saves=len(times),
        median_ms=middle,
        high_ms=high,
    )


if __name__ == "__main__":
    main()
