#!/usr/bin/env bash
# Installs mnema from the Action's own checkout, and judges the pull request.
set -euo pipefail

# With this set, pip would look for our packages on an index, where the names are not ours.
unset MNEMA_PIN_SIBLINGS

# -I keeps the current folder, which the pull request controls, off the import path.
venv=$(mktemp -d "$RUNNER_TEMP/mnema.XXXXXX")
"$BASE_PYTHON" -I -m venv "$venv"
python=$venv/bin/python
[ -d "$venv/bin" ] || python=$venv/Scripts/python
INPUT_TOKEN='' "$python" -I -m pip install --quiet --disable-pip-version-check "$ACTION_PATH"
exec "$python" -I "$ACTION_PATH/action/check.py"
