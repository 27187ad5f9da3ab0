"""What keeps the source easy to read, beyond the layers that import-linter holds."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest

PACKAGES = ("swars", "lobby", "netcode")
CHECKOUT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(CHECKOUT).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for package in PACKAGES
    for path in (CHECKOUT / package).rglob("*.py")
    if "node_modules" not in path.parts
}


def classes_in(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]


def attributes_assigned_in(tree):
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return [node for node in nodes if isinstance(node.ctx, ast.Store)]


def is_self(node):
    return isinstance(node, ast.Name) and node.id == "self"


def fields_defined_in(tree):
    declared = (line for each in classes_in(tree) for line in each.body)
    annotated = {line.target.id for line in declared if isinstance(line, ast.AnnAssign)}
    return annotated | {node.attr for node in attributes_assigned_in(tree) if is_self(node.value)}


def test_no_module_imports_itself_in_a_circle_even_inside_a_function():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as cycle:
        pytest.fail(" <- ".join(cycle.args[1]))


def test_no_class_name_means_two_things():
    places = defaultdict(list)
    for path, tree in SOURCES.items():
        # A seam takes another module's place, names and all.
        for found in () if path.startswith("swars/browser/seams/") else classes_in(tree):
            places[found.name.lstrip("_")].append(path)
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_no_file_assigns_to_a_field_of_another_files_class():
    ours = set().union(*map(fields_defined_in, SOURCES.values()))
    foreign = [
        f"{path}:{node.lineno} {ast.unparse(node)}"
        for path, tree in SOURCES.items()
        for node in attributes_assigned_in(tree)
        if not is_self(node.value) and node.attr in ours - fields_defined_in(tree)
    ]
    assert foreign == []
