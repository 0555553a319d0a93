"""What a load adds to the database, changes in it and takes out of it. The rest is not written again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.pull import pull_edges, pull_nodes
from ..ontology import ANSWERS, ENTITIES, INTERACTIONS, Label, Link, Type
from ..ontology.graph import ENDS, Graph, latest, pair_frame
from ..ontology.schema import NO_TIME
from .exclusions import ExcludedNode
from .history import HISTORIES
from .known import Known
from .versions import RESULT_TIMES, WITHDRAWN_OR_LIFTED, order_versions, select_latest_results
from .voids import decode_voided_entries, encode_voided_entries

ENTRY_COUNTS = {INTERACTIONS: pl.col("counts").list.sum().sum(), ANSWERS: pl.col("correct").list.len().sum()}
"""The number of clicks or answers in a frame of edges."""


@dataclass
class Changes:
    added: Graph = field(default_factory=Graph)
    updated: Graph = field(default_factory=Graph)
    removed: Graph = field(default_factory=Graph)
    """Ids and pairs of ids."""
    voided: list[str] = field(default_factory=list)
    """The statements that are withdrawn from now on."""
    metadata: dict[str, str] = field(default_factory=dict)
    excluded: dict[str, ExcludedNode | None] = field(default_factory=dict)
    """The `_Excluded` nodes to write, by id. None deletes one."""
    appended: Counter[Link] = field(default_factory=Counter)
    """By how many clicks or answers the stored histories grow."""

    def __len__(self) -> int:
        return sum(map(len, (self.added, self.updated, self.removed, self.voided, self.metadata, self.excluded)))

    def remove(self, stored: Graph, but: Graph) -> None:
        for label, nodes in stored.nodes.items():
            _note(
                self.removed.nodes,
                label,
                nodes.join(but.nodes_of(label), on="id", how="anti").join(
                    self.removed.nodes_of(label), on="id", how="anti"
                ),
            )
        for link, edges in stored.edges.items():
            _note(
                self.removed.edges,
                link,
                edges.join(but.edges_of(link), on=ENDS, how="anti").join(
                    self.removed.edges_of(link), on=ENDS, how="anti"
                ),
            )


def compare(
    graph: Graph, database: Database | None, known: Known, superseded: pl.DataFrame, metadata: Mapping[str, str]
) -> Changes:
    """Set the graph of a load against a database, or against nothing.

    Stored histories lose the entries that the load's new voids name, and the `superseded` events. A derived
    registration or transcript keeps no stored value, as its enrolment was placed again and may have gone elsewhere.
    """
    voids, derived = known.new_voids, known.derived
    changes, stored = Changes(voided=sorted(voids.ids)), Graph()
    for label, nodes in graph.nodes.items():
        old = pull_nodes(database, label, ENTITIES[label].properties, nodes["id"]) if database else nodes.clear()
        stored.nodes[label] = old.select("id")
        replaced = (
            derived.nodes_of(label)["id"] if label in (Label.REGISTRATION, Label.TRANSCRIPT) else nodes["id"].clear()
        )
        _compare_nodes(label, nodes, old.select(nodes.columns), replaced, changes)

    for link in dict.fromkeys([*graph.edges, *(HISTORIES if voids.ids or len(superseded) else ())]):
        edges = graph.edges_of(link)
        may_exist = edges.filter(pl.col("source").is_in(stored.nodes_of(link.source)["id"].implode())).select(ENDS)
        edges = edges.drop_nulls("target")
        if link in HISTORIES and (database or known.voids.ids):
            entries = superseded.select("time", source="learner", target="resource").filter(link == INTERACTIONS)
            edges = _compare_histories(database, link, graph, may_exist, known, entries, metadata, changes)
        elif database and len(may_exist):
            edges = _compare_edges(database, link, edges, may_exist, changes)
        _note(changes.added.edges, link, edges)
    return changes


def _compare_nodes(label: Label, nodes: pl.DataFrame, old: pl.DataFrame, replaced: pl.Series, changes: Changes) -> None:
    # A source that says "no date" lifts one, where an empty cell leaves it.
    times = [name for name, kind in ENTITIES[label].properties.items() if kind is Type.TIME]
    lifted = pl.col(times).replace(NO_TIME, None)
    name = pl.coalesce("name", pl.col("id").cast(pl.String))
    added = nodes.join(old, on="id", how="anti", maintain_order="left")
    _note(changes.added.nodes, label, added.with_columns(lifted, name))
    kept = old.remove(pl.col("id").is_in(replaced.implode()))
    versions = pl.concat([kept.with_columns(WITHDRAWN_OR_LIFTED) if label is Label.REGISTRATION else kept, nodes])
    merged = latest(order_versions(versions, "id"), "id").with_columns(lifted, name)
    _note(changes.updated.nodes, label, _differing(merged, old, ["id"]))


def _compare_edges(
    database: Database, link: Link, edges: pl.DataFrame, may_exist: pl.DataFrame, changes: Changes
) -> pl.DataFrame:
    """Returns the edges that are new."""
    old = pull_edges(database, link, may_exist.select("source") if link.replaces else may_exist, link.properties)
    _note(changes.removed.edges, link, old.join(edges, on=ENDS, how="anti").select(ENDS))
    changed = _differing(edges, old, ENDS)
    if link in RESULT_TIMES:
        changed = _differing(select_latest_results(link, old.select(edges.columns), changed), old, ENDS)
    _note(changes.updated.edges, link, changed)
    return edges.join(old, on=ENDS, how="anti", maintain_order="left")


def _compare_histories(
    database: Database | None,
    link: Link,
    graph: Graph,
    may_exist: pl.DataFrame,
    known: Known,
    superseded: pl.DataFrame,
    metadata: Mapping[str, str],
    changes: Changes,
) -> pl.DataFrame:
    """Returns the edges that are new, and removes the voided entries from `graph`."""
    history, voids, edges = HISTORIES[link], known.voids, graph.edges_of(link)
    old = edges.select(*ENDS, *history.lists).clear()
    voided_rows, voiding = history.rows(old), old.select(ENDS)
    if voids.ids:
        voided_rows = voids.select_from(decode_voided_entries(link, metadata, voided_rows.schema))
        voiding = _find_voided_pairs(database, link, edges, known, voided_rows)
    shrinking = pl.concat([voiding, superseded.select(ENDS)])
    if database:
        old = pull_edges(database, link, pl.concat([may_exist, shrinking]).unique(), history.lists)
    changed = pl.concat([_differing(edges, old, ENDS), edges.join(shrinking, on=ENDS, how="semi")]).unique(ENDS)
    affected = old.join(pl.concat([changed.select(ENDS), shrinking]), on=ENDS, how="semi")
    added = edges.join(old, on=ENDS, how="anti", maintain_order="left")
    if not (len(affected) or len(voiding)):
        return added

    stored_rows = history.rows(affected).join(superseded, on=superseded.columns, how="anti", maintain_order="left")
    loaded_rows = history.rows(changed.join(pl.concat([old.select(ENDS), voiding]), on=ENDS, how="semi"))
    merged = history.edges([pl.concat([stored_rows, voided_rows.join(voiding, on=ENDS, how="semi")]), loaded_rows])
    if len(voiding):
        merged_rows = history.rows(merged)
        entries = encode_voided_entries(link, voids.select_from(merged_rows))
        changes.metadata |= {key: value for key, value in entries.items() if metadata.get(key) != value}
        merged, stored_rows = history.edges([voids.remove_from(merged_rows)]), voids.remove_from(stored_rows)
        added = pl.concat([added.join(voiding, on=ENDS, how="anti"), merged.join(old, on=ENDS, how="anti")])
        kept = history.edges([voids.remove_from(loaded_rows)]).join(merged, on=ENDS, how="semi")
        graph.edges[link] = pl.concat([edges.join(loaded_rows, on=ENDS, how="anti"), kept])
    stored_count = stored_rows["clicks"].sum() if link == INTERACTIONS else len(stored_rows)
    merged_count = merged.join(old, on=ENDS, how="semi").select(ENTRY_COUNTS[link]).item()
    changes.appended[link] = max(0, merged_count - int(stored_count))
    _note(changes.updated.edges, link, _differing(merged, affected, ENDS))
    _note(changes.removed.edges, link, affected.select(ENDS).join(merged, on=ENDS, how="anti"))
    return added


def _find_voided_pairs(
    database: Database | None, link: Link, edges: pl.DataFrame, known: Known, voided_rows: pl.DataFrame
) -> pl.DataFrame:
    """Return the stored pairs that a new void names, and the pairs of `edges` that have a voided entry."""
    ids = dict.fromkeys(known.new_voids.list_source_ids(), True)
    stored = pair_frame(database.read(query("load/holding", link), ids=ids) if database and ids else [])
    loaded = known.voids.select_from(edges.select(*ENDS, id="sources").drop_nulls("id").explode("id"))
    return pl.concat(pairs.select(ENDS) for pairs in (stored, loaded, voided_rows.join(edges, on=ENDS, how="semi")))


def _differing(rows: pl.DataFrame, old: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The rows whose key is in `old`, with another value in one of its columns."""
    differs = [pl.col(name).ne_missing(pl.col(f"{name}_old")) for name in old.columns if name not in keys]
    return rows.join(old, on=keys, suffix="_old").filter(pl.any_horizontal(False, *differs)).select(rows.columns)


def _note[Kind: (Label, Link)](frames: dict[Kind, pl.DataFrame], kind: Kind, rows: pl.DataFrame) -> None:
    if len(rows):
        frames[kind] = pl.concat([frames[kind], rows]) if kind in frames else rows
