"""Wrong variants of a worked solution, each made by one mechanical change to its code."""

import ast
import linecache
from copy import deepcopy
from functools import cache
from pathlib import Path

import jupytext

from rlcourse import bank

SOLUTIONS = Path(__file__).parent.parent / "solutions/src"
OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
NAMES = {
    "max": ["min", "sum"],
    "min": ["max"],
    "sum": ["max"],
    "argmax": ["argmin", "max"],
    "any": ["all"],
    "all": ["any"],
    "ceil": ["floor"],
    "zeros": ["ones"],
    "n_states": ["n_actions"],
    "n_actions": ["n_states"],
}
WRAPPERS = {"abs", "reversed", "ceil", "max", "min"}


def changed(node, **fields):
    copy = deepcopy(node)
    vars(copy).update(fields)
    return copy


def replacements(node):
    """What a hurried hand might write in place of this node. A list replaces a statement."""
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from node.values if isinstance(node, ast.BoolOp) else (node.left, node.right)
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for other in OPERATORS.get(type(op), []):
                    yield changed(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id="gamma", ctx=ast.Load()):
            yield ast.Constant(0.9)
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (changed(node, id=other) for other in NAMES.get(name, []))
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in NAMES.get(name, []))
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            yield changed(node, args=[ast.Constant(1), stop])
            yield changed(node, args=[ast.BinOp(stop, ast.Sub(), ast.Constant(1))])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *rest]):
            if name in WRAPPERS:
                yield first
            if len(rest) == 1 and name not in ("max", "min"):
                yield changed(node, args=[*rest, first])
        case ast.Tuple(elts=[first, second], ctx=ast.Load()):
            yield changed(node, elts=[second, first])
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value)
        case ast.If(body=body, orelse=orelse):
            yield from (body, orelse or [ast.Pass()])
        case ast.For(body=body):
            yield changed(node, body=[*body, ast.Break()])
        case ast.While(test=test, body=body):
            stop = ast.If(ast.UnaryOp(ast.Not(), test), [ast.Break()], [])
            for turns in (1, 100):
                yield changed(
                    ast.parse(f"for _ in range({turns}): pass").body[0], body=[stop, *body]
                )


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def variants(code):
    """Each variant's code, under the first line in which it differs from the solution."""
    tree = ast.parse(code)
    original, seen = ast.unparse(tree).splitlines(), set()
    for index, node in enumerate(ast.walk(tree)):
        for new in replacements(node):
            copy = deepcopy(tree)
            copy = Replace(list(ast.walk(copy))[index], deepcopy(new)).visit(copy)
            text = ast.unparse(ast.fix_missing_locations(copy))
            lines = zip([*text.splitlines(), ""], [*original, ""], strict=False)
            differing = next((line for line, before in lines if line != before), None)
            if differing is not None and text not in seen:
                seen.add(text)
                yield differing.strip(), text


@cache
def worked(assignment):
    """The names that the notebook's cells define, and the code of each answer."""
    names, answers = {}, {}
    for cell in jupytext.read(SOLUTIONS / f"{assignment}.md").cells:
        if cell.cell_type == "code":
            run(cell.source.replace('rl.set_language("«en || bn»")', ""), names)
            answers[cell.metadata.get("answer")] = cell.source
    return names, answers


class Edited:
    """An exercise's worked solution, with each (old, new) piece of text replaced."""

    def __init__(self, *edits):
        self.edits = edits

    def answer(self, name):
        names, answers = worked(bank.files()[name].parent.name)
        code = answers[name]
        for old, new in self.edits:
            assert old in code
            code = code.replace(old, new)
        return run(code, dict(names))[name]


def run(code, names):
    file = f"<variant {hash(code)}>"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    exec(compile(code, file, "exec"), names)
    return names
