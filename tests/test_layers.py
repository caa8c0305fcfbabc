"""Imports point one way, also those inside functions."""

import ast
from graphlib import TopologicalSorter
from importlib import import_module

import pytest
from conftest import ROOT

ENGINE = ROOT / "engine"
LAYERS = [
    "__init__ commands",
    "moses training rescore",
    "tuning",
    "translator",
    "jobs",
    "passes guidance",
    "inputs",
    "search",
    "kernels",
    "model",
    "lattice",
    "formats text",
    "batches files sorting",
    "outputs strings threads",
    "ragged temporary",
    "errors intrinsics jit stamps user_cache",
]
"""A part of the package imports only from itself and from the lines below its own."""
DEPTHS = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}
FORWARDS = {"model.cslm_score": "search.cslm_score"}
"""Paths that users have been given, whose code has moved up. The package itself does not use them."""


def imports_of(path):
    """The modules of the package that a file imports."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
            assert not {name.split(".")[0] for name in names} & {"phrasebeam", "engine"}, path
        elif isinstance(node, ast.ImportFrom):
            place = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                module = place / name.name if (place / f"{name.name}.py").exists() else place
                yield name_of(module / "__init__" if module.is_dir() else module)


def name_of(path):
    return ".".join(path.relative_to(ENGINE).with_suffix("").parts)


IMPORTS = {name_of(path): set(imports_of(path)) for path in ENGINE.rglob("*.py")}
EDGES = [(module, other) for module, others in IMPORTS.items() if module not in FORWARDS for other in others]


def test_every_part_has_its_layer():
    assert {module.split(".")[0] for module in IMPORTS} == DEPTHS.keys()


def test_parts_import_only_from_below():
    parts = {edge: [module.split(".")[0] for module in edge] for edge in EDGES}
    assert not [edge for edge, (own, other) in parts.items() if own != other and DEPTHS[own] >= DEPTHS[other]]


def test_modules_form_no_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == IMPORTS.keys()


def test_every_module_is_used():
    unused = IMPORTS.keys() - {other for _, other in EDGES} - FORWARDS.keys()
    assert {module for module in unused if not module.endswith("__init__")} == {"commands.moses"}


@pytest.mark.parametrize(("old", "new"), FORWARDS.items())
def test_old_paths_lead_to_the_same_code(old, new):
    forward, home = (import_module(f"phrasebeam.{module}") for module in (old, new))
    assert [getattr(forward, name) for name in forward.__all__] == [
        getattr(home, name) for name in forward.__all__
    ]
    assert old not in {other for _, other in EDGES}
