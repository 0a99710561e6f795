import subprocess
import sys


def test_the_benchmark_under_plain_python_names_its_command(checkout):
    command = [sys.executable, "-m", "benchmarks"]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (
        2,
        "",
        "The benchmark measures compiled calls, so start it with: swarm-types run -m benchmarks\n",
    )
