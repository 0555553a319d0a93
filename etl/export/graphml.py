"""The graph as GraphML. Its lines are made a column at a time, as an object for each edge would take minutes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...ontology import ENTITIES, Label, Properties, Type
from ...ontology.graph import Graph
from ..times import ISO_UTC

NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\uFFFE\uFFFF]"
ESCAPES = {character: f"&#{ord(character)};" for character in '&<>"\t\n\r'}
KINDS = {Type.TEXT: "string", Type.TIME: "string", Type.INTEGER: "long", Type.NUMBER: "double", Type.FLAG: "boolean"}
"""GraphML has no lists, so histories are left out, and their totals stay."""
HEAD = '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
ROWS_AT_ONCE = 200_000


class _Elements(NamedTuple):
    """The nodes of a label, or the edges of a link."""

    tag: str
    rows: pl.DataFrame
    labels: dict[str, Label]
    """Of each column that names a node."""
    properties: Properties

    def data_keys(self) -> dict[str, str]:
        return {name: f"{self.tag}-{name}-{KINDS[kind]}" for name, kind in self.properties.items() if kind in KINDS}

    def line(self) -> pl.Expr:
        names = (pl.format(f' {end}="{label}:{{}}"', _text(end, Type.TEXT)) for end, label in self.labels.items())
        data = (
            pl.format(f'<data key="{key}">{{}}</data>', _text(name, self.properties[name]))
            for name, key in self.data_keys().items()
        )
        parts = pl.lit(f"<{self.tag}"), *names, pl.lit(">"), *data, pl.lit(f"</{self.tag}>")
        return pl.concat_str(parts, ignore_nulls=True)


def write_graphml(graph: Graph, file: Path) -> None:
    """A node's id is `Label:id`."""
    parts = [each for each in _elements(graph) if len(each.rows)]
    keys = {
        f'<key id="{key}" for="{each.tag}" attr.name="{name}" attr.type="{KINDS[each.properties[name]]}"/>\n'
        for each in parts
        for name, key in each.data_keys().items()
    }
    with file.open("wb", buffering=0) as output:
        output.write("".join([HEAD, *sorted(keys), '<graph edgedefault="directed">\n']).encode())
        for each in parts:
            for rows in each.rows.iter_slices(ROWS_AT_ONCE):
                rows.select(each.line()).write_csv(output, include_header=False, quote_style="never")
        output.write(b"</graph>\n</graphml>\n")


def _elements(graph: Graph) -> Iterator[_Elements]:
    for label, nodes in graph.nodes.items():
        properties = {"label": Type.TEXT, **ENTITIES[label].properties}
        yield _Elements("node", nodes.with_columns(label=pl.lit(label.value)), {"id": label}, properties)
    for link, edges in graph.edges.items():
        ends, properties = {"source": link.source, "target": link.target}, {"type": Type.TEXT, **link.properties}
        yield _Elements("edge", edges.with_columns(type=pl.lit(link.relation.value)), ends, properties)


def _text(column: str, kind: Type) -> pl.Expr:
    if kind is Type.TIME:
        return pl.from_epoch(column).dt.to_string(ISO_UTC)
    text = pl.col(column).cast(pl.String)
    if kind is Type.TEXT:
        return text.str.replace_all(NOT_IN_XML, "\N{REPLACEMENT CHARACTER}").str.replace_many(ESCAPES)
    return text
