"""Writing a trained model to the graph, all at once."""

import io
import json

import numpy as np
import polars as pl

from ..ontology import ENTITIES, Label
from ..ontology.graph import Graph, conform, edge_schema, node_schema
from ..ontology.model import Trained
from ..progress import step
from .bookkeeping import revise
from .database import Database, Transaction
from .library import query
from .migrations.privacy import migrate_model_ids
from .push import push_graph
from .schema import create_vector_index

VECTORS_A_QUERY = 2_000


def publish(database: Database, trained: Trained, facts: str, pulled: int = 0) -> None:
    """One transaction replaces the model's vectors, its learned nodes and edges, and its `_Model` node.

    `facts` is the graph's mark of them when the snapshot was pulled, and `pulled` that time in milliseconds.
    """
    trained = migrate_model_ids(database, trained)
    model, name = trained.model, trained.vector_property
    arrays = io.BytesIO()
    np.savez_compressed(arrays, allow_pickle=False, **model.arrays)
    with step(f"Publishing {model.name}", sum(len(ids) for ids, _ in trained.vectors.values())) as advance:
        for label in trained.vectors:
            if ENTITIES[label].searchable:
                create_vector_index(database, label, name)

        def replace_model(transaction: Transaction) -> None:
            for link in trained.edges:
                transaction.write(query("model/delete_edges", link))
            for label in trained.nodes:
                transaction.write(query("model/delete_nodes", label=label))
            push_graph(transaction, _build_learned_graph(trained))
            for label in Label if name else ():
                transaction.write(query("model/remove_vectors", label=label, property=name))
            for label, (ids, rows) in trained.vectors.items():
                for start in range(0, len(ids), VECTORS_A_QUERY):
                    batch = slice(start, start + VECTORS_A_QUERY)
                    text = query("model/set_vectors", label=label, property=name)
                    transaction.write(text, ids=ids[batch].tolist(), vectors=rows[batch].tolist())
                    advance(len(ids[batch]))
            transaction.write(
                query("model/save"),
                name=model.name,
                settings=json.dumps(model.settings),
                arrays=arrays.getvalue(),
                vectors=name or None,
                facts=facts,
                pulled=pulled,
            )
            revise(transaction, facts=False)

        database.run_transaction(replace_model)


def _build_learned_graph(trained: Trained) -> Graph:
    return Graph(
        {label: conform(pl.DataFrame(columns), node_schema(label)) for label, columns in trained.nodes.items()},
        {link: conform(pl.DataFrame(columns), edge_schema(link)) for link, columns in trained.edges.items()},
    )
