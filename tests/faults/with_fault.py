"""Runs a goldspan command or a stage under a fault.

with_fault.py kill N ARGUMENTS...    SIGKILL just before its Nth change to a file; 0 prints their number
with_fault.py full N ARGUMENTS...    no file can grow past N bytes, as on a full disk
"""

import atexit
import os
import resource
import runpy
import signal
import sys

from goldspan.services.repository import document_facts

fault, number, *arguments = sys.argv[1:]
changes = 0
sys.dont_write_bytecode = True
# Otherwise it would depend on the machine's speed whether that cache is written, and so would the count.
document_facts._SETTLED_NANOSECONDS = 0


def count_changes(event, details):
    global changes
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR) and details[0] != os.devnull
    if writes or event in ("os.rename", "os.remove", "os.rmdir"):
        changes += 1
        if changes == int(number):
            os.kill(os.getpid(), signal.SIGKILL)


if fault == "kill":
    sys.addaudithook(count_changes)
    atexit.register(lambda: sys.stderr.write(f"\n{changes}\n"))
else:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(number), int(number)))
if arguments[0].endswith(".py"):
    runpy.run_path(arguments[0], run_name="__main__")
else:
    from goldspan.cli import main

    main(arguments)
