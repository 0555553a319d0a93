import polars as pl
import pytest
from support import ROOT, contents, rows

from learngraph.ontology import ENTITIES, LINKS, Label, Relation, link
from learngraph.ontology.diagram import reference
from learngraph.ontology.graph import Graph

VECTORS = "node2vec", "transd", "word2vec", "lkga", "multiscale"


def test_there_are_17_entity_types_and_18_relation_types():
    assert len(ENTITIES) == len(Label) == 17
    assert len({each.relation for each in LINKS}) == len(Relation) == 18


def test_what_is_not_declared_cannot_be_put_in_a_graph():
    with pytest.raises(ValueError, match="Course"):
        link(Label.COURSE, Relation.LIVES_IN, Label.REGION)
    with pytest.raises(ValueError, match="email"):
        Graph().add_nodes(Label.LEARNER, pl.DataFrame({"id": ["a"], "email": ["x"]}))


def test_the_sample_fills_every_entity_type_with_nothing_undeclared(trained):
    declared = {(each.source, each.relation, each.target): each for each in LINKS}
    labels = set()
    for key, properties in contents(trained).items():
        if len(key) == 2:
            labels.add(key[0])
            assert {"id", "name"} <= set(properties) <= {"id", "_learngraph", *VECTORS, *ENTITIES[key[0]].properties}
        else:
            assert set(properties) <= set(declared[key[0], key[2], key[3]].properties)
    assert labels == set(Label)


def test_every_entity_type_has_unique_ids(trained):
    constrained = rows(
        trained, "SHOW CONSTRAINTS YIELD labelsOrTypes, properties WHERE properties = ['id'] RETURN labelsOrTypes[0]"
    )
    assert set(Label) <= {label for [label] in constrained}


def test_the_docs_show_the_declaration():
    assert reference() in (ROOT / "docs/ontology.md").read_text(encoding="utf-8")
