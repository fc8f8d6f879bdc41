"""Threads, memory, spilling and progress."""
