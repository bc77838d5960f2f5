"""Times the page in Chromium, served both ways, and prints the table in docs/limits.md."""

import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.browser import Visit, app_server, chromium, static_host

from xltree.cli import main

CLASS = b"id,name\n" + b"".join(b"s%d,Name\n" % number for number in range(120))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def timings(browser, url):
    visit = Visit(browser, url)
    found = {"The first screen": visit.page.evaluate("performance.now()") / 1000}
    visit.choose("Score a split by", "Gini index")
    found["Python's first answer"] = visit.page.evaluate("performance.now()") / 1000
    visit.choose("Lesson", "Who is admitted to the MBA?")
    methods = ["C4.5", "CART: two branches", "J48, Weka's C4.5"]
    found["A changed option, on 93 records"] = statistics.median(
        seconds(visit.choose, "Method", one) for one in methods
    )
    visit.choose("Lesson", "Who defaults on a loan?")
    visit.press("Homework")
    visit.give("roster", ("class.csv", CLASS))
    found["Setting homework for 120"] = seconds(visit.press, "Make the homework")
    handed_out = visit.download("Download what to hand out")
    visit.press("Marking")
    found["Marking 120 untouched worksheets"] = seconds(visit.give, "submissions", handed_out)
    visit.page.context.close()
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        site = Path(folder, "site")
        main(["site", "-o", str(site)])
        with app_server() as url:
            served = timings(browser, url)
        with static_host(site) as url:
            static = timings(browser, url)
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in site.rglob("*") if path.is_file())
    print("| Seconds | `xltree app` | The static site |\n|---|---|---|")
    for name in served:
        print(f"| {name} | {served[name]:.2f} | {static[name]:.2f} |")
    print(f"The static site is {size / 1e6:.1f} MB compressed.")
