"""Small Unix commands that turn raw text into word spaces."""

__version__ = "0.1.0"
