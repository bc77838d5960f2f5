"""Times whole processes side by side, and prints the ratios of their medians.

    python benchmarks/run.py [--repeats N] [WORD ...] [--real FILE ...]

Words pick the comparisons whose names hold them. It needs Linux or macOS, and skips what needs a missing program.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON, XLTREE = sys.executable, [sys.executable, "-m", "xltree"]
RIVAL = [PYTHON, HERE / "rival.py"]
WEKA, WEKA_DATA = Path("/usr/share/java/weka.jar"), Path("/usr/share/doc/weka/examples")
RECALCULATE_ON_LOAD = (
    '<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item '
    'oor:path="/org.openoffice.Office.Calc/Formula/Load">'
    '<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>'
)


def measure(command):
    """Seconds, and peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss


def python(code, *arguments):
    return [PYTHON, "-c", code, *arguments]


def table(records, wide=1, kind="csv", missing=0):
    """Made in another process: a child starts with its parent's memory, which would count towards its peak."""
    path = Path(f"table-{records}-{wide}-{missing}.{kind}")
    if not path.exists():
        measure([PYTHON, HERE / "inputs.py", path, records, wide, missing])
    return path


def build(source, *options):
    return [*XLTREE, "build", source, "-o", "built.xlsx", "--force", *options]


def shallow(source):
    return build(source, "--max-depth", 3, "--levels", "all")


def libreoffice(path):
    settings = Path("profile/user/registrymodifications.xcu")
    if not settings.exists():
        settings.parent.mkdir(parents=True)
        settings.write_text(RECALCULATE_ON_LOAD)
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    return ["soffice", profile, "--headless", "--convert-to", "csv", "--outdir", "converted", path]


def opening(source):
    measure(build(source))
    keep_data = "import openpyxl as o; b = o.load_workbook('built.xlsx'); b._sheets = [b['Data']]; b.save('data.xlsx')"
    measure(python(keep_data))
    return libreoffice("built.xlsx"), libreoffice("data.xlsx")


def opening_live():
    measure(
        python(
            "import pandas, sys; pandas.read_csv(sys.argv[1]).iloc[:, 1:].to_csv('full.csv', index=False)", table(500)
        )
    )
    measure([*XLTREE, "live", "full.csv", "--max-depth", 4, "-o", "live.xlsx"])
    measure(build("loan"))
    return libreoffice("live.xlsx"), libreoffice("built.xlsx")


def with_dates(written):
    add_dates = (
        "import numpy, pandas, sys; t = pandas.read_csv(sys.argv[1]); "
        "seconds = numpy.random.default_rng(0).integers(1.6e9, 1.7e9, len(t)); "
        "t.insert(1, 'Seen', pandas.to_datetime(seconds, unit='s').strftime(sys.argv[2])); "
        "t.to_csv('dated.csv', index=False)"
    )
    measure(python(add_dates, table(100_000), written))
    return [*XLTREE, "tree", "dated.csv", "--algorithm", "cart"], [*RIVAL, "dated.csv"]


def assign(students):
    Path(f"roster-{students}.csv").write_text("id,name\n" + "".join(f"s{n},Name {n}\n" for n in range(students)))
    return [*XLTREE, "assign", "loan", "--roster", f"roster-{students}.csv", "-o", f"task-{students}", "--force"]


def grade(students):
    if not Path(f"task-{students}").exists():
        measure(assign(students))
    return [*XLTREE, "grade", f"task-{students}", f"task-{students}/keys", "-o", "marks", "--force"]


def resaving(students, folders):
    if not Path(f"task-{students}").exists():
        measure(assign(students))
    resave = "import glob, openpyxl, sys\nfor p in glob.glob(sys.argv[1]): openpyxl.load_workbook(p).save('again.xlsx')"
    return python(resave, f"task-{students}/{folders}/*.xlsx")


def verifying(writing):
    measure(writing)
    bare = "import formualizer; formualizer.load_workbook('built.xlsx').evaluate_all()"
    return [*XLTREE, "verify", "built.xlsx"], python(bare)


def comparisons(real):
    """Each is a name, its goal, and a function that gives the two commands."""
    for n in (10, 10_000, 100_000):
        yield (
            f"build, {n:,} records : the script",
            0.5,
            lambda n=n: (shallow(table(n)), [*RIVAL, table(n), "rival.xlsx"]),
        )
    for path in real:
        yield f"build, {path.name} : the script", 0.5, lambda path=path: (shallow(path), [*RIVAL, path, "rival.xlsx"])
    api = (
        "import pandas, sys, xltree; xltree.build(pandas.read_csv(sys.argv[1]), 'built.xlsx', force=True, max_depth=3)"
    )
    yield (
        "API build, 10,000 records : the script",
        0.5,
        lambda: (python(api, table(10_000)), [*RIVAL, table(10_000), "rival.xlsx"]),
    )
    if WEKA.exists():
        j48 = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-no-cv", "-v", "-t"]
        yield (
            "j48, 100,000 records : Weka",
            0.5,
            lambda: ([*XLTREE, "tree", table(100_000), "--algorithm", "j48"], [*j48, table(100_000, kind="arff")]),
        )
        yield (
            "j48, 100,000 records with 5% missing : Weka",
            0.5,
            lambda: (
                [*XLTREE, "tree", table(100_000, missing=0.05), "--algorithm", "j48"],
                [*j48, table(100_000, kind="arff", missing=0.05)],
            ),
        )
    if shutil.which("Rscript"):
        cart, rpart = [*XLTREE, "tree", "--algorithm", "cart"], ["Rscript", HERE / "rival.R"]
        yield "cart, 100,000 records : rpart", 0.5, lambda: ([*cart, table(100_000)], [*rpart, table(100_000), 0])
        yield (
            "reading alone, 100,000 records : rpart",
            None,
            lambda: ([*cart, table(100_000), "--max-depth", 0], [*rpart, table(100_000), 0]),
        )
        yield (
            "cart with ten folds, 100,000 records : rpart",
            0.5,
            lambda: ([*cart, table(100_000), "--folds", 10], [*rpart, table(100_000), 10]),
        )
    yield (
        "cart, 100,000 records : scikit-learn",
        1,
        lambda: ([*XLTREE, "tree", table(100_000), "--algorithm", "cart"], [*RIVAL, table(100_000)]),
    )
    for kind, written in (("days", "%d/%m/%Y"), ("timestamps", "%Y-%m-%d %H:%M:%S")):
        yield f"cart, 100,000 records with {kind} : scikit-learn", 1, lambda written=written: with_dates(written)
    predict = [*XLTREE, "predict", "--algorithm", "cart", "-o", "ours.csv", "--force"]
    yield (
        "predict, 100,000 records : scikit-learn",
        1,
        lambda: ([*predict, *[table(100_000)] * 2], [*RIVAL, table(100_000), "rival.csv"]),
    )
    if shutil.which("soffice"):
        for n in (1_000, 10_000, 30_000):
            yield f"LibreOffice, {n:,} records : Data alone", 4, lambda n=n: opening(table(n))
        yield "LibreOffice, a full live workbook : the loan workbook", None, opening_live
    yield "--help : importing pandas", 0.5, lambda: ([*XLTREE, "--help"], python("import pandas"))
    yield "build, 100,000 : 10,000 records", 12, lambda: (build(table(100_000)), build(table(10_000)))
    yield "build, 120 : 12 columns", 12, lambda: (shallow(table(10_000, 10)), shallow(table(10_000)))
    yield "assign, 200 : 20 students", 12, lambda: (assign(200), assign(20))
    yield "grade, 200 : 20 students", 12, lambda: (grade(200), grade(20))
    yield "assign, 200 students : loading and saving each", 0.5, lambda: (assign(200), resaving(200, "*"))
    yield "grade, 200 students : loading and saving each", 0.5, lambda: (grade(200), resaving(200, "keys"))
    yield "verify, 10,000 records : formualizer alone", None, lambda: verifying(build(table(10_000)))
    live = [*XLTREE, "live", "-o", "built.xlsx", "--force"]
    yield "verify, the live workbook : formualizer alone", None, lambda: verifying(live)
    for lesson in ("loan", "golf-missing", "admissions"):
        for kind in ("docx", "html"):
            explain = [*XLTREE, "explain", lesson, "-o", f"solution.{kind}", "--force"]
            yield f"explain, {lesson} as {kind} : build", 2, lambda one=explain, lesson=lesson: (one, build(lesson))
    yield "live : build", None, lambda: ([*XLTREE, "live", "-o", "live.xlsx"], build("weather"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--real", type=Path, nargs="*", default=[], help="CSV files with a header and the class last")
    parser.add_argument("words", nargs="*")
    given = parser.parse_args()
    real = [path.resolve() for path in given.real]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # Both sides get compiled modules, as they would once installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for name in ("diabetes", "credit-g", "segment-challenge") if WEKA.exists() else ():
            real.append(Path(f"{name}.csv"))
            measure([PYTHON, HERE / "inputs.py", real[-1], WEKA_DATA / f"{name}.arff"])
        print("| Work : against | Goal | Time | Memory | Seconds |\n|---|---|---|---|---|")
        for name, goal, commands in comparisons(real):
            if given.words and not any(word in name for word in given.words):
                continue
            pair = commands()
            runs = [[measure(command) for command in pair] for _ in range(given.repeats)]
            (seconds, memory), (their_seconds, their_memory) = (
                map(statistics.median, zip(*side)) for side in zip(*runs)
            )
            print(
                (
                    f"| {name} | {goal or ''} | {seconds / their_seconds:.2f} "
                    f"| {memory / their_memory:.2f} | {seconds:.1f} |"
                ),
                flush=True,
            )


if __name__ == "__main__":
    main()
