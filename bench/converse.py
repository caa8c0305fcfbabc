"""Gives a command each line of a file only when it has answered the line before: FILE COMMAND..."""

import subprocess
import sys

with (
    open(sys.argv[1], "rb") as lines,
    subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
):
    assert process.stdin and process.stdout
    for line in lines:
        process.stdin.write(line)
        process.stdin.flush()
        sys.stdout.buffer.write(process.stdout.readline())
sys.exit(process.returncode)
