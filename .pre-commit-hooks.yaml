- id: mnema
  name: mnema
  description: Fail on a broken or cut record, and warn about guarded paths.
  entry: mnema ci --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
