"""A scene graph for the generators to fill."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Union

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Many:
    """A multi-valued numeric field, already formatted."""

    text: str


@dataclass(frozen=True)
class Use:
    """A USE reference to a DEF-named node."""

    type: str
    name: str


@dataclass(frozen=True)
class Is:
    """An IS connection to a field of the enclosing PROTO."""

    proto_field: str


Plain = Union[bool, int, float, str, Vector, Many]
Child = Union["Node", Use]
Value = Union[Plain, Is, Child, list[Child]]


@dataclass
class Node:
    type: str
    name: str
    fields: dict[str, Value]

    def use(self) -> Use:
        return Use(self.type, self.name)


@dataclass
class Scene:
    nodes: list[Child] = field(default_factory=list)
    routes: list[tuple[str, str, str, str]] = field(default_factory=list)
    protos: dict[str, Proto] = field(default_factory=dict)
    components: dict[str, int] = field(default_factory=dict)  # beyond the Immersive profile
    events: list[str] = field(default_factory=list)  # the lines of an events file

    def add(self, node_type: str, def_name: str = "", **fields: Value) -> Node:
        made = Node(node_type, def_name, fields)
        self.nodes.append(made)
        return made

    def route(self, source: Node, output: str, target: Node, input_: str) -> None:
        self.routes.append((source.name, output, target.name, input_))


@dataclass
class Proto:
    interface: list[tuple[str, str, Plain]]  # inputOutput fields: type, name, default
    body: Scene


def node(node_type: str, def_name: str = "", **fields: Value) -> Node:
    return Node(node_type, def_name, fields)


def scalars(values: Iterable[float]) -> Many:
    return Many(" ".join(f"{value:g}" for value in values))


def integers(values: Iterable[int]) -> Many:
    return Many(" ".join(map(str, values)))


def vectors(values: Sequence[Vector]) -> Many:
    pattern = " ".join(["%.4f"] * len(values[0]))
    return Many(", ".join(pattern % value for value in values))
