"""Loads the archival verifier so that any one of its decisions can be made wrongly.

The mutants are found in the syntax tree, so a new check has them without being listed:

- each condition is made always true, and always false. A condition is the first argument of
  `require`; the test of an `if`, a `while` or a comprehension; an operand of `and` or `or`; a link
  of a comparison; what `any` or `all` ranges over; or a member's type in a `Shape`;
- each `<`, `<=`, `>` and `>=` gives the other answer for equal operands;
- each call that stands as a statement, and each `raise`, is left out.

All of them are compiled in at once, and `Switchboard.active` chooses one. A run with none notes
which mutants would have changed its course, since only such a run can catch them.
"""

import ast
import importlib
import importlib.abc
import importlib.util
import operator
import sys
from dataclasses import dataclass

from corpora import ROOT

FOLDER = ROOT / "archival"
PACKAGE = "mutable_archival"
# Arguments and output. A test holds that they make no check.
NOT_MUTATED = ("arguments", "command", "__main__")
# Pure and slow. A result is reused unless the active mutant would have changed its course.
MEMOISED = {"blake3": ["blake3"], "ed25519": ["decode_key", "verify"],
            "mldsa": ["verify", "expand_a"]}
ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
# No case that ends meets one mutant this often.
ENDLESS = 100_000


@dataclass(frozen=True, eq=False)
class Mutant:
    module: str
    line: int
    code: str
    change: str

    def __str__(self):
        return f"archival/{self.module}.py:{self.line}: {self.change}: {self.code}"


class Switchboard:
    """What the rewritten code calls. It names a mutant by its index in `mutants`."""

    def __init__(self):
        self.mutants = []
        self.start(None)

    def start(self, active):
        self.active = active
        self.touched = set()
        self.meetings = 0

    def meets(self, mutant):
        """Called where `mutant` would take another course. Says whether to take it."""
        self.touched.add(mutant)
        self.meetings += mutant == self.active
        if self.meetings > ENDLESS:
            raise TimeoutError("the mutant loops")
        return mutant == self.active

    def condition(self, always_true, always_false, value):
        return not value if self.meets(always_false if value else always_true) else value

    def predicate(self, always_true, always_false, function):
        return lambda value: self.condition(always_true, always_false, function(value))

    def ordering(self, mutant, name, left, right):
        return getattr(operator, name)(left, right) != (left == right and self.meets(mutant))

    def memoise(self, function):
        function = getattr(function, "__wrapped__", function)  # Its own cache knows no mutants.
        results = {}

        def memoised(*arguments):
            if arguments not in results and self.active is None:
                outer, self.touched = self.touched, set()
                results[arguments] = function(*arguments), self.touched
                self.touched = outer
            if arguments not in results or self.active in results[arguments][1]:
                return function(*arguments)
            result, touched = results[arguments]
            self.touched |= touched
            return result

        return memoised


def board_call(method, *arguments):
    nodes = [each if isinstance(each, ast.AST) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Attribute(ast.Name("BOARD", ast.Load()), method, ast.Load()), nodes, [])


def calls(node, *names):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def conditions_in(node):
    """The conditions that are direct parts of `node`, or the node itself."""
    if isinstance(node, (ast.If, ast.IfExp, ast.While, ast.Assert)):
        return [node.test]
    if isinstance(node, ast.comprehension):
        return node.ifs
    if isinstance(node, ast.BoolOp):
        return node.values
    if isinstance(node, ast.Compare):
        return [node]
    if calls(node, "require"):
        return node.args[:1]
    if calls(node, "any", "all") and isinstance(node.args[0], ast.GeneratorExp):
        return [node.args[0].elt]
    return []


class SplitChains(ast.NodeTransformer):
    """Turns `a < b < c` into `a < b and b < c`. No operand in the verifier has a side effect."""

    def visit_Compare(self, node):
        self.generic_visit(node)
        operands = [ast.unparse(each) for each in (node.left, *node.comparators)]
        links = [ast.Compare(ast.parse(left, mode="eval").body, [relation],
                             [ast.parse(right, mode="eval").body])
                 for left, relation, right in zip(operands, node.ops, operands[1:])]
        if len(links) == 1:
            return node
        split = ast.BoolOp(ast.And(), links)
        for each in ast.walk(split):
            ast.copy_location(each, node)
        return split


class Rewriter(ast.NodeTransformer):
    def __init__(self, board, module, tree):
        self.board, self.module = board, module
        self.conditions = {each for node in ast.walk(tree) for each in conditions_in(node)}
        self.member_types = {each for node in ast.walk(tree) if isinstance(node, ast.AnnAssign)
                             and ast.unparse(node.annotation) == "Shape"
                             for each in node.value.values}

    def visit(self, node):
        code = ast.unparse(node) if isinstance(node, (ast.expr, ast.Expr, ast.Raise)) else ""

        def mutant(change):
            self.board.mutants.append(Mutant(self.module, node.lineno, code, change))
            return len(self.board.mutants) - 1

        # Leaving out a `require` is the same as making its condition always true.
        optional = isinstance(node, ast.Raise) or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
            and not calls(node.value, "require"))
        new = self.generic_visit(node)
        if optional:
            return ast.If(board_call("meets", mutant("left out")), [ast.Pass()], [new])
        if isinstance(node, ast.FunctionDef) and node.name in MEMOISED.get(self.module, []):
            node.decorator_list.insert(0, board_call("memoise").func)
        if isinstance(node, ast.Compare) and type(node.ops[0]) in ORDERINGS:
            new = board_call("ordering", mutant("off by one"), ORDERINGS[type(node.ops[0])],
                             node.left, node.comparators[0])
        for method, sites in (("condition", self.conditions), ("predicate", self.member_types)):
            if node in sites:
                new = board_call(method, mutant("always true"), mutant("always false"), new)
        return new


def rewrite(source, module, board):
    tree = SplitChains().visit(ast.parse(source))
    return ast.fix_missing_locations(Rewriter(board, module, tree).visit(tree))


class Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, board):
        self.board = board

    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] != PACKAGE:
            return None
        return importlib.util.spec_from_loader(name, self, is_package=name == PACKAGE)

    def exec_module(self, module):
        name = module.__name__.partition(".")[2] or "__init__"
        path = FOLDER / f"{name}.py"
        source = path.read_text(encoding="utf-8")
        module.BOARD = self.board
        code = source if name in NOT_MUTATED else rewrite(source, name, self.board)
        exec(compile(code, str(path), "exec"), vars(module))


def load():
    """The switchboard of every module's mutants, and the `main` that obeys it."""
    board = Switchboard()
    sys.meta_path.insert(0, Importer(board))
    for path in sorted(FOLDER.glob("[!_]*.py")):
        importlib.import_module(f"{PACKAGE}.{path.stem}")
    return board, sys.modules[f"{PACKAGE}.command"].main
