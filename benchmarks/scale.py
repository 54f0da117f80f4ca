"""Time, memory and the cost of one edit as the corpus grows: scale.py BENCH RECORDS... [--files]"""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

from workloads import make_records, options, run_after_an_edit, run_workflow

from docmill import logs
from docmill.enrich.entities import models
from docmill.settings import DEFAULT_MODEL


def one_file_each(folder: Path) -> None:
    for path in sorted(folder.glob("records/*.xml")):
        (own := path.with_suffix("")).mkdir()
        for number, record in enumerate(re.findall("<doc>.*</doc>", path.read_text("utf-8"))):
            (own / f"{number}.xml").write_text(f"<docs>{record}</docs>", "utf-8")
        path.unlink()


def print_jobs(results: Path) -> None:
    by_rule = defaultdict(list)
    for rule, usage in logs.usages(results):
        by_rule[rule].append(usage)
    for rule, own in sorted(by_rule.items()):
        cpu, peak = sum(job.cpu_seconds for job in own), max(job.peak_mb for job in own)
        print(f"  {rule}: {len(own)} jobs, {cpu:.1f} s of CPU, at most {peak:.0f} MB")
    size = sum(path.stat().st_size for path in results.rglob("*") if path.is_file())
    print(f"  results: {size / 1e6:.0f} MB")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("records", type=int, nargs="+")
    parser.add_argument("--files", action="store_true", help="give each record a file")
    arguments = parser.parse_args()
    models.fetch(DEFAULT_MODEL)
    for records in arguments.records:
        with tempfile.TemporaryDirectory() as scratch:
            folder, empty = Path(scratch, "work"), Path(scratch, "Snakefile")
            empty.write_text("rule all:\n    input: []\n")
            bare = run_workflow(empty.parent, arguments.cores, snakefile=empty)
            make_records(arguments.bench, folder, records, arguments.seed)
            if arguments.files:
                one_file_each(folder)
            full = run_workflow(folder, arguments.cores)
            print(f"{records} {'files' if arguments.files else 'records'}: {full:.1f} s")
            print_jobs(folder / "results")
            idle = run_workflow(folder, arguments.cores)
            edit = run_after_an_edit(folder, arguments.seed, arguments.cores)
            print(
                f"  nothing to do: {idle:.1f} s, {idle / bare:.1f} times an empty workflow\n"
                f"  one edit: {edit:.1f} s, {edit / full:.1%} of the build",
                flush=True,
            )


if __name__ == "__main__":
    main()
