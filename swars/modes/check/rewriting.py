"""An import hook that sends a mode's calls and arithmetic through a `Narrowing`."""

import ast
import sys
from collections.abc import Callable, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from swars.modes.check.narrowing import Narrowing

NARROWING = "__narrowing__"
"""The global in which rewritten code finds it."""
TYPE_NAMES = "int_", "intp", "long", "uint", "uintp", "ulong"
OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}


def rewrite_imports(wanted: Callable[[str], bool], narrowing: Narrowing) -> None:
    """For the rest of this process. Wanted modules that are already imported are forgotten."""
    for name in sorted(filter(wanted, sys.modules), reverse=True):
        del sys.modules[name]
        parent, _, child = name.rpartition(".")
        if parent in sys.modules:
            vars(sys.modules[parent]).pop(child, None)  # `from parent import child` looks here.
    sys.meta_path.insert(0, _Finder(wanted, narrowing))


def rewritten(source: str | bytes, path: str, label: str) -> CodeType:
    """`label` names the file in sites."""
    tree = _Rewriter(label).visit(ast.parse(source, path))
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


class _Finder(MetaPathFinder):
    def __init__(self, wanted: Callable[[str], bool], narrowing: Narrowing) -> None:
        self._wanted, self._narrowing = wanted, narrowing

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self._wanted(name):
            return None
        # All of the others, because an editable install may bring a finder of its own.
        specs = (other.find_spec(name, path) for other in sys.meta_path if other is not self)
        spec = next(filter(None, specs), None)
        if spec and spec.origin and spec.origin.endswith(".py") and Path(spec.origin).is_file():
            spec.loader = _Loader(name, spec.origin, self._narrowing)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, narrowing: Narrowing) -> None:
        super().__init__(name, path)
        self._narrowing = narrowing

    def exec_module(self, module: ModuleType) -> None:
        """Goes round `get_code`, which reads and writes the .pyc that real matches use."""
        depth = self.name.count(".") + 1 + self.is_package(self.name)
        label = "/".join(Path(self.path).parts[-depth:])
        vars(module)[NARROWING] = self._narrowing
        exec(rewritten(self.get_data(self.path), self.path, label), vars(module))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, label: str) -> None:
        self._label = label

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = self._through("function", node, node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not (name := OPERATORS.get(type(node.op))):
            return node
        return self._through("operate", node, ast.Constant(f"__{name}__"), node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not (name := OPERATORS.get(type(node.op))) or not isinstance(node.target, ast.Name):
            return node
        old = ast.Name(node.target.id, ast.Load())
        new = self._through("operate", node, ast.Constant(f"__i{name}__"), old, node.value)
        return ast.copy_location(ast.Assign([node.target], new), node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return self._named(node, node.attr)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._named(node, node.id)

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        """A pattern may hold no call, so it stays as it is."""
        guard = node.guard and self.visit(node.guard)
        return ast.match_case(node.pattern, guard, [self.visit(each) for each in node.body])

    def _named(self, node: ast.Name | ast.Attribute, name: str) -> ast.expr:
        if name in TYPE_NAMES and isinstance(node.ctx, ast.Load):
            return self._through("named", node, ast.Constant(name), node)
        return node

    def _through(self, method: str, node: ast.expr | ast.stmt, *args: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Name(NARROWING, ast.Load()), method, ast.Load())
        site = ast.Constant(f"{self._label}:{node.lineno}")
        return ast.copy_location(ast.Call(function, [site, *args], []), node)
