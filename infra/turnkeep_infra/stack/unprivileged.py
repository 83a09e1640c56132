"""Usage: unprivileged.py DATA PROGRAM [ARGUMENT...]. Runs a Postgres program on a data folder.

Postgres refuses to run as root, so root runs it as the folder's owner. That user may not be able to
reach the folder by its path (under /root, say). Rather than open up the folders above it, this hands
over the folder already open, which Linux names /proc/self/fd/N.
"""

import os
import sys


def main(data: str, program: str, *arguments: str) -> None:
    os.chdir(data)
    if os.geteuid() == 0:
        if os.path.isdir("/proc/self/fd"):
            folder = os.open(".", os.O_RDONLY)
            os.set_inheritable(folder, True)
            data = f"/proc/self/fd/{folder}"
        owner = os.stat(".")
        os.chdir("/")
        os.setgroups([])
        os.setgid(owner.st_gid)
        os.setuid(owner.st_uid)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("TURNKEEP_", "PG"))}
    os.execve(program, [program, "-D", data, *arguments], environment | {"LC_ALL": "C"})


if __name__ == "__main__":
    main(*sys.argv[1:])
