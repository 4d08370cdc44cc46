"""Record real Weka's output again for the command line at the top of each recording.

python tests/weka/record.py LAUNCHER
"""

import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    launcher = Path(sys.argv[1]).resolve()
    for path in sorted(HERE.glob("recorded/*.txt")):
        command = path.read_text("utf-8").partition("\n")[0]
        words = [launcher, *shlex.split(command.removeprefix("$ weka "))]
        report = subprocess.check_output(words, cwd=HERE.parents[1], encoding="utf-8")
        path.write_text(f"{command}\n{report}", "utf-8")
