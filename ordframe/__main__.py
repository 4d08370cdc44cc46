from ordframe.cli import main

main()
