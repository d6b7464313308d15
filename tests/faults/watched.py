"""The `kotokura` command, noting each begin and commit in a file so that a test sees where a kill
landed. With a number above 0, it kills itself just before that commit.

    python watched.py LOG NUMBER ARGUMENTS...
"""

import os
import signal
import sys


class Watched:
    def __init__(self, connection, log, fatal_commit):
        self._connection, self._log, self._commits_left = connection, log, fatal_commit

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def begin(self):
        self._connection.begin()
        print("begin", file=self._log, flush=True)

    def commit(self):
        self._commits_left -= 1
        if self._commits_left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        print("commit", file=self._log, flush=True)
        self._connection.commit()


if __name__ == "__main__":
    import duckdb

    from kotokura.cli.main import main

    connect = duckdb.connect
    with open(sys.argv.pop(1), "w") as opened:  # noqa: PTH123
        number = int(sys.argv.pop(1))
        duckdb.connect = lambda *given, **named: Watched(connect(*given, **named), opened, number)
        main()
