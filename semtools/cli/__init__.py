"""One thin module a command, their shared options, and the process boundary."""
