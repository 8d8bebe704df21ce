"""The command line: argument parsing, writing files and printing."""
