"""What Turkish needs beyond the general rules: suffixes, spelling and lemmas."""
