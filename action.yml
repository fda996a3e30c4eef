name: mnema
description: Judge a pull request by the rules in force at its base.

inputs:
  token:
    description: Reads the pull request's reviews and labels, and who has write access.
    default: ${{ github.token }}
  sole-maintainer-label:
    description: A label that approves the commit it is applied to. For a sole maintainer.
    default: ""
  notes-need-approval:
    description: Whether new public notes need an approval too, true or false.
    default: "false"
  run-checks:
    description: Whether to run the base's checks on the pull request's code, true or false.
    default: "false"
  sarif:
    description: A file to write the findings to, as SARIF.
    default: ""
  working-directory:
    description: The checkout, or a project's folder in it.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Judge the pull request
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_PATH: ${{ github.action_path }}
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_LABEL: ${{ inputs.sole-maintainer-label }}
        INPUT_NOTES: ${{ inputs.notes-need-approval }}
        INPUT_CHECKS: ${{ inputs.run-checks }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: bash "$ACTION_PATH/action/run.sh"
