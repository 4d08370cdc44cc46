"""What any part may need of the machine: compiling, threads, files and installed plugins."""
