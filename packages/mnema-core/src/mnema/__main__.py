from mnema.cli import main

main()
