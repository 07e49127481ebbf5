import subprocess
import sys

# Every weight is a number of 400 kB, so nearly all the memory that is asked for is GMP's.
STARVED = """
import resource, bayesat
weights = {literal: "1e-999999" if literal > 0 else 1 for v in range(1, 101) for literal in (v, -v)}
formula = bayesat.Formula([[v, v + 1] for v in range(1, 100)], weights=weights)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for megabytes in (1, 3, 10, 30, 60):
    resource.setrlimit(resource.RLIMIT_AS, (used + megabytes * 2**20, resource.RLIM_INFINITY))
    try:
        bayesat.count(formula, threads=1, memory_limit="100G")
    except bayesat.Stopped as stop:
        print(stop.reason)
    resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
print(bayesat.count([[1, 2]]).count)
"""


def test_a_failed_allocation_in_gmp_is_a_stop_and_the_interpreter_lives():
    done = subprocess.run([sys.executable, "-c", STARVED], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.split()) == (0, ["memory_limit"] * 5 + ["3"]), done.stderr
