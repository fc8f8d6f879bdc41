"""Files and streams: everything that turns bytes into our types and back."""
