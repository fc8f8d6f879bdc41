"""Telling our commands' reports, whose rows are answers, from tables, whose rows are points."""

# The names of the reports, by some of their first columns, in any order.
_REPORTS = {
    "label word count other_count score": "keywords",
    "label feature weight": "a classifier's weights",
    "word count per_million": "a frequency list",
    "word form count": "forms",
    "phrase count score": "phrases",
    "query word score": "neighbours",
    "query id score": "search results",
    "word score neighbours": "changed words",
    "word1 word2 context": "shared contexts",
    "id predicted score": "predictions",
    "id cluster": "clusters",
    "cluster size members": "sets",
    "id label left match right": "a concordance",
    "id step word": "a path's steps",
    "label precision recall": "a classifier's scores",
    "classifier accuracy": "a classifier's scores",
    "set task score": "scores",
    "accuracy rows clusters": "scores",
    "property value": "a table's properties",
}
# Further on, these names may be words that a table counts.
_COLUMNS_EXAMINED = 7


def report_name(columns: list[str]) -> str | None:
    """What the report with these columns holds, or None if they head no report of ours."""
    first = set(columns[:_COLUMNS_EXAMINED])
    name = next((name for key, name in _REPORTS.items() if first.issuperset(key.split())), None)
    # With further columns it is a table of the user's own.
    return None if name == "clusters" and len(columns) > 2 else name
