"""Times x3flow on small and ten times larger inputs, and prints Markdown tables with the dearest rows first.

Growth is the cost of a unit of work on the large input over that on the small one.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from corpus import time_corpus
from rows import time_apis, time_commands, time_scenes, time_start_up
from runner import Row, Runner
from tables import outgrowing, ranking, table


def report(runner: Runner, corpus: Path | None) -> bool:
    """Print each table as soon as it is known. Return whether any row was chosen."""
    shown: list[str] = []

    def show(text: str) -> None:
        shown.append(text)
        print(text, end="", flush=True)

    def show_rows(title: str, belongs: Callable[[Row], bool]) -> None:
        show(ranking(title, [row for row in runner.rows if belongs(row)]))

    show(time_start_up(runner))
    time_scenes(runner)
    show_rows("A frame", lambda row: row.name.startswith("frame/"))
    show_rows("Loading", lambda row: row.name.startswith("load/"))
    time_commands(runner)
    show_rows("Commands", lambda row: row.name.split("/")[0] not in ("frame", "load"))
    floors = time_apis(runner)
    show_rows("The APIs", lambda row: row.name.split("/")[0] in ("cpp", "c"))
    show(floors)
    if corpus:
        show(time_corpus(runner, corpus))
    show(outgrowing(runner.rows))
    show(table("Failed", ["Row", "Why"], [*runner.failures.items()]))
    return any(shown)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help="a row such as load/movers, a part such as load, or a pattern"
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=2, help="of which the best counts")
    parser.add_argument("--corpus", type=Path, help="also time the scenes in this folder")
    parser.add_argument("--keep", type=Path, help="leave the generated inputs in this folder")
    args = parser.parse_intermixed_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if args.corpus and not args.corpus.is_dir():
        parser.error(f"{args.corpus} is no folder")
    if not (args.build / "x3flow").is_file():
        parser.error(f"{args.build} holds no x3flow")

    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(args.build.resolve(), args.keep or Path(scratch), args.seed, args.runs, args.rows)
        if not report(runner, args.corpus):
            parser.error("no row has such a name")
    return 1 if runner.failures else 0


if __name__ == "__main__":
    sys.exit(main())
