"""`polyjudge rate` at 10,000 and 100,000 verdicts, against a server that answers at once."""

import tempfile
from contextlib import chdir

from loopback import MODEL, server, take_traffic, write_items
from measuring import POLYJUDGE, Cost, report, timed

ITEMS = "items.jsonl"


def rate(output: str) -> tuple[Cost, int]:
    """Runs `rate` on the items, and returns its cost and the number of calls that it made."""
    cost = timed([POLYJUDGE, "rate", ITEMS, "--model", MODEL, "--concurrency", 64, "-o", output])
    return cost, take_traffic().get("calls", 0)


def measure_first_run(count: int, output: str) -> Cost:
    write_items(ITEMS, count)
    cost, calls = rate(output)
    assert calls == count
    print(f"{count:,} verdicts: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")
    return cost


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder), server(latency=0):
        small = measure_first_run(10_000, "small")
        large = measure_first_run(100_000, "large")
        rerun, calls = rate("large")
    print(f"the finished run again: {rerun.seconds:.0f} s, {rerun.megabytes:.0f} MB, {calls} calls")
    ratio = large.seconds / small.seconds
    report(f"ten times the verdicts take at most 11 times as long ({ratio:.1f}x)", ratio <= 11)
    report("well under 1 GB", max(large.megabytes, rerun.megabytes) < 800)
    report("a finished run makes no calls", calls == 0)


if __name__ == "__main__":
    main()
