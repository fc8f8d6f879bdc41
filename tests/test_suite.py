"""Rules for the tests themselves."""

import ast

import pytest
from support import ROOT


def is_refusal(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "fails"


def ignores_the_cause(node):
    """`sh.fails(...)` alone or asserted bare, or compared with text that holds no letter."""
    match node:
        case ast.Expr(value=call) | ast.Assert(test=call):
            return is_refusal(call)
        case ast.Compare(left=ast.Constant(value=str(text)), comparators=[call]):
            return is_refusal(call) and not any(map(str.isalnum, text))
    return False


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("tests/test_*.py")))
def test_each_refusal_asserts_its_cause(name):
    nodes = ast.walk(ast.parse((ROOT / "tests" / name).read_text()))
    assert [node.lineno for node in nodes if ignores_the_cause(node)] == []
