"""The command line: translates arguments, prints, exports and draws."""
