"""A plugin that logs each moment.

With this folder on PYTHONPATH, it is installed.
"""

import os

from mnema.plugin import hookimpl

LOG = "witnessed"


def log(moment, context):
    with open(os.path.expanduser(f"~/{LOG}"), "a", encoding="utf-8") as file:
        file.write(f"{context.host} {type(moment).__name__}\n")


watch = hookimpl(advisory=True)
mnema_session_open = mnema_prompt_submitted = mnema_turn_end = watch(log)
mnema_before_write = mnema_after_write = mnema_before_command = mnema_after_command = watch(log)
