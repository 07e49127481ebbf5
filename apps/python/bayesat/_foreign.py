"""The models of pgmpy and pyAgrum. They are known by their classes and methods, so neither is imported."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypeAlias, TypeGuard

from bayesat._support import InputError

# pyAgrum works out a noisy or aggregator node's table in Python, one entry at a time.
MOST_COMPUTED_ENTRIES = 1 << 22

_UNROLL = "unroll it into a Bayesian network first"
_AS_UAI = "write it as a UAI file with the last variable of each table fastest, and give that"
_ADVICE = {
    "DynamicBayesianNetwork": _UNROLL,
    "KTBN": _UNROLL,
    "DiscreteMarkovNetwork": _AS_UAI,
    "MarkovRandomField": _AS_UAI,
}


class _Pgmpy(Protocol):
    def get_cpds(self, node: Any = None) -> Any: ...


class _Agrum(Protocol):
    def cpt(self, node: Any, /) -> Any: ...


Network: TypeAlias = _Pgmpy | _Agrum


def is_network(model: object) -> TypeGuard[Network]:
    """True of those libraries' other models too, which are to be refused and not taken for clauses."""
    libraries = {getattr(kind, "__module__", "").partition(".")[0].lower() for kind in type(model).__mro__}
    return hasattr(model, "get_cpds") or hasattr(model, "cpt") or bool(libraries & {"pgmpy", "pyagrum"})


def _pgmpy_nodes(model: Any) -> Iterator[tuple[Any, ...]]:
    tables = {table.variable: table for table in model.get_cpds()}
    for name in model.nodes():
        if not hasattr(tables.get(name), "state_names"):
            instead = f", but a {type(tables[name]).__name__}" if name in tables else ""
            raise InputError(f"variable {name!r} has no table of discrete states{instead}")
    for name in model.nodes():
        table = tables[name]
        parents = table.variables[1:]
        if set(parents) != set(model.get_parents(name)):
            raise InputError(f"the table of {name!r} has other parents than the graph gives it")
        for parent in parents:
            if table.state_names[parent] != tables[parent].state_names[parent]:
                raise InputError(
                    f"the tables of {name!r} and {parent!r} list the states of {parent!r} differently"
                )
        yield name, table.state_names[name], table.get_values().T.tolist(), parents


def _is_computed(table: Any) -> bool:
    try:
        if hasattr(table, "as_nparray"):
            table.as_nparray()
    except RuntimeError:
        return True
    return False


def _agrum_nodes(model: Any) -> Iterator[tuple[Any, ...]]:
    for node in sorted(model.nodes()):
        variable = model.variable(node)
        name = variable.name()
        if hasattr(model, "isChanceNode") and not model.isChanceNode(node):
            raise InputError(f"{name!r} is a decision or utility node; influence diagrams are not supported")
        if hasattr(model, "checkConsistency") and not model.checkConsistency(node):
            raise InputError(f"this fragment of a network lacks a parent of {name!r}")
        table = model.cpt(node)
        if table.domainSize() > MOST_COMPUTED_ENTRIES and _is_computed(table):
            raise InputError(
                f"the table of {name!r} would have more than {MOST_COMPUTED_ENTRIES} entries; "
                "divide its parents among several nodes"
            )
        # The first variable of a table is its fastest.
        parents = [table.variable(place).name() for place in range(table.nbrDim() - 1, 0, -1)]
        # Not toarray(), which returns uninitialised memory for a table that is computed and not stored.
        yield name, variable.labels(), table.tolist(), parents


def nodes_of(model: Any) -> Iterable[Iterable[Any]]:
    kinds = [kind.__name__ for kind in type(model).__mro__]
    advice = next((f"; {_ADVICE[kind]}" for kind in kinds if kind in _ADVICE), "")
    if hasattr(model, "get_cpds") and not advice:
        return _pgmpy_nodes(model)
    if hasattr(model, "cpt") and not advice:
        return _agrum_nodes(model)
    if is_network(model):
        raise InputError(f"a {kinds[0]} is not a discrete Bayesian network with tables{advice}")
    nodes: Iterable[Iterable[Any]] = model
    return nodes
