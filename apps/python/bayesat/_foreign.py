"""The models of pgmpy and pyAgrum. They are known by their methods, so neither is imported."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypeAlias, TypeGuard

from bayesat._support import InputError


class _Pgmpy(Protocol):
    def get_cpds(self, node: Any = None) -> Any: ...


class _Agrum(Protocol):
    def cpt(self, node: Any, /) -> Any: ...


Network: TypeAlias = _Pgmpy | _Agrum


def is_network(model: object) -> TypeGuard[Network]:
    return hasattr(model, "get_cpds") or hasattr(model, "cpt")


def _pgmpy_nodes(model: Any) -> Iterator[tuple[Any, ...]]:
    tables = {table.variable: table for table in model.get_cpds()}
    for name in model.nodes():
        if not hasattr(tables.get(name), "state_names"):
            raise InputError(f"variable {name!r} has no table of discrete states")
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


def _agrum_nodes(model: Any) -> Iterator[tuple[Any, ...]]:
    for node in sorted(model.nodes()):
        variable, table = model.variable(node), model.cpt(node)
        # The first variable of a table is its fastest.
        parents = [table.variable(place).name() for place in range(table.nbrDim() - 1, 0, -1)]
        yield variable.name(), variable.labels(), table.toarray().ravel().tolist(), parents


def nodes_of(model: Any) -> Iterable[Iterable[Any]]:
    if hasattr(model, "get_cpds"):
        return _pgmpy_nodes(model)
    return _agrum_nodes(model) if hasattr(model, "cpt") else model
