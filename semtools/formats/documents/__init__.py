"""From files to documents, and back."""
