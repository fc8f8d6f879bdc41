"""Bytes, lines and records, whatever they hold."""
