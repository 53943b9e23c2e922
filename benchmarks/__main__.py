"""Runs every benchmark, and prints the tables behind docs/performance.md."""

from benchmarks import attribution, batch, desk, interfaces, methods, recourse, scale, soak, understanding
from benchmarks.workloads import parse_options

options = parse_options()
understanding.score([understanding.UNSEEN])
for benchmark in (attribution, recourse, methods, batch, interfaces, desk, soak, scale):
    benchmark.run(options)
