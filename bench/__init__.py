"""Times semtools and its peers as whole processes: `python -m bench --help`."""
