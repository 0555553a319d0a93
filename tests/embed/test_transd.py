"""Alignment and TransD, on cases small enough to work by hand."""

import numpy as np
import pytest
import torch
from devices import on_each_device

from learngraph import InputError, TransdSettings
from learngraph.embed.alignment import align
from learngraph.embed.options import Training
from learngraph.embed.transd import trainer as transd
from learngraph.embed.transd.examples import Examples
from learngraph.embed.transd.fitting import train_transd
from learngraph.embed.transd.translation import Loss, Projection
from learngraph.embed.triples import COURSE_LINKS, Triples, course_triples, number_entities
from learngraph.errors import UnsupportedError
from learngraph.ontology import Label, Relation, link
from learngraph.ontology.snapshot import Edges, Snapshot

POINT = Label.KNOWLEDGE_POINT
COVERS = link(Label.RESOURCE, Relation.CONTAINS, POINT)
SYNONYM = link(POINT, Relation.SYNONYM_OF, POINT)
IN_RUN = link(Label.RESOURCE, Relation.BELONGS_TO, Label.PRESENTATION)


def snapshot_of(resources, points, edges):
    """`edges` holds pairs of positions, by link."""
    ids = {label: np.array([], dtype=str) for each in COURSE_LINKS for label in (each.source, each.target)}
    ids |= {
        Label.PRESENTATION: np.array(["P"]),
        Label.RESOURCE: np.array([f"r{n}" for n in range(resources)]),
        POINT: np.array([f"k{n}" for n in range(len(points))]),
    }
    pairs = {each: np.array(edges.get(each, []), dtype=np.int32).reshape(-1, 2) for each in COURSE_LINKS}
    return Snapshot(ids, {each: Edges(*ends.T) for each, ends in pairs.items()}, {POINT: {"name": np.array(points)}})


def trained(snapshot, seed=0, **settings):
    return transd.train(snapshot, Training("cpu", seed, transd=TransdSettings(**settings)))


# Resources 0 to 2 are about trees, under three spellings, and 3 to 5 about heaps. Nothing mentions graphs.
SPELLINGS = snapshot_of(
    6,
    ["B Tree", "btree", "Ｂ　ｔｒｅｅ", "Heap", "Priority queue", "Graph"],
    {
        COVERS: [(0, 0), (0, 1), (1, 1), (2, 2), (3, 3), (4, 3), (5, 3)],
        SYNONYM: [(1, 0), (4, 3)],
        IN_RUN: [(n, 0) for n in range(6)],
    },
)


def test_names_equal_but_for_case_width_or_spacing_are_aligned():
    names = ["IP 地址", "C", "ＩＰ地址", "C++", " ip\t地址", "", " ", "Straße", "STRASSE"]
    assert align(names).tolist() == [0, 1, 0, 3, 0, 5, 6, 7, 7]


def test_aligned_points_are_one_entity_and_declared_synonyms_stay_two():
    entity_of = number_entities(SPELLINGS)
    tree, *trees, heap, queue, _ = entity_of[POINT]
    assert trees == [tree, tree]
    rows = course_triples(SPELLINGS, entity_of).rows.tolist()
    assert [row for row in rows if row[0] in entity_of[POINT]] == [[queue, 4, heap]]
    assert len(rows) == 6 + 1 + 6


def test_a_projection_is_the_papers_matrix_times_the_vector():
    h, h_p, r_p = torch.tensor([[0.1, 0.2], [1.0, 2.0], [0.4, -0.2]])
    projected = Projection(torch.cat([h, h_p]), torch.cat([torch.ones(2), r_p])).vectors
    assert projected.tolist() == pytest.approx([0.3, 0.1])
    assert projected.tolist() == pytest.approx(((torch.outer(r_p, h_p) + torch.eye(2)) @ h).tolist())


def distance(heads, relations, tails):
    """The paper's formula, with its matrices."""
    r, r_p = relations.chunk(2, dim=-1)

    def project(entities):
        e, e_p = entities.chunk(2, dim=-1)
        mapped = ((r_p[..., :, None] * e_p[..., None, :] + torch.eye(r.shape[-1])) @ e[..., None])[..., 0]
        return mapped / mapped.norm(dim=-1, keepdim=True).clamp(min=1)

    return (project(heads) + r - project(tails)).square().sum(dim=-1)


def test_a_loss_worked_by_hand():
    # The head projects to (0.3, 0.1). The false tail projects to (3, 4), which is cut back to (0.6, 0.8).
    ends = torch.tensor([[[0.1, 0.2, 1.0, 2.0]], [[0.8, 0.4, 0.0, 0.0]], [[3.0, 4.0, 0.0, 0.0]]])
    losses = [Loss(ends, torch.tensor([[0.5, 0.0, 0.4, -0.2]]), torch.ones(1, 1), margin).each for margin in (1, 0.4)]
    assert torch.cat(losses).tolist() == pytest.approx([1 + 0.3**2 - 0.2**2 - 0.7**2, 0])


@on_each_device
def test_the_gradients_are_those_of_the_papers_loss(device):
    torch.manual_seed(0)
    ends, relations = (torch.randn(*shape, 6).mul(0.5).requires_grad_() for shape in ((3, 50), (50,)))
    keeps_head, counted = torch.rand(2, 50) < 0.6
    true, false = (
        distance(ends[0], relations, each).where(keeps_head, distance(each, relations, ends[0])) for each in ends[1:]
    )
    expected = torch.autograd.grad((0.5 + true - false).relu()[counted].sum(), (ends, relations))
    loss = Loss(*(each.detach().to(device) for each in (ends, relations, 2.0 * keeps_head[:, None] - 1)), 0.5)
    torch.testing.assert_close(loss.gradients(counted.to(device)), expected, check_device=False, atol=1e-4, rtol=1e-4)


@on_each_device
def test_an_epoch_has_each_triple_once_and_tells_which_copies_are_false(device):
    true, seen = [(head, 0, tail) for head in range(6) for tail in range(6, 12)], []
    for batch in Examples(Triples(np.array(true), 12, 1), torch.Generator(device).manual_seed(0)).draw(10):
        for (shared, *others), [sign], is_false in zip(
            *(each.tolist() for each in (batch.ends.T, *batch[2:])), strict=True
        ):
            own, copy = ((shared, 0, each)[:: int(sign)] for each in others)
            assert is_false == (copy not in true)
            seen.append((own, sign, is_false))
    assert sorted(each[0] for each in seen) == true
    assert len({each[1:] for each in seen}) == 4


@on_each_device
def test_training_makes_each_true_tail_the_nearest_within_the_unit_ball(device):
    rows = np.array([(n, 0, 12 + n % 3) for n in range(12)] + [(n, 1, 15 + n % 4) for n in range(12)])
    learned = train_transd(Triples(rows, 19, 2), TransdSettings(), np.random.default_rng(0), torch.device(device))
    entities, relations = map(torch.from_numpy, learned)
    distances = distance(entities[rows[:, :1]], relations[rows[:, 1:2]], entities[12:])
    assert (12 + distances.argmin(dim=1)).tolist() == rows[:, 2].tolist()
    assert 0.5 < entities[:, :100].norm(dim=1).max() <= 1.0001


def test_resources_on_one_subject_end_up_nearest_to_each_other():
    result = trained(SPELLINGS)
    ids, points = result.vectors[POINT]
    assert ids.tolist() == ["k0", "k1", "k2", "k3", "k4"]
    assert (points[0] == points[2]).all()
    assert result.summary.endswith("13 triples; knowledge points aligned with another: 2")
    _, rows = result.vectors[Label.RESOURCE]
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    assert [sorted(near) for near in np.argsort(-rows @ rows.T)[:, :3].tolist()] == [[0, 1, 2]] * 3 + [[3, 4, 5]] * 3


def test_a_seed_gives_one_model():
    first, again, other = (trained(SPELLINGS, seed, epochs=5).vectors[Label.RESOURCE].rows for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()


def test_one_triple_is_enough_even_when_no_false_one_is_drawn():
    rows = trained(snapshot_of(1, ["a"], {COVERS: [(0, 0)]}), epochs=20).vectors[Label.RESOURCE].rows
    assert 0 < np.linalg.norm(rows) <= 1.0001


def test_nothing_about_learners_is_asked_for():
    needs = transd.needs(Training())
    labels = {label for each in needs.edges for label in (each.source, each.target)} | set(needs.nodes)
    assert labels == {"Course", "Presentation", "Chapter", "Resource", "Exercise", "KnowledgePoint"}


def test_a_flat_list_of_resources_is_no_course_graph():
    with pytest.raises(UnsupportedError, match="no course graph"):
        trained(snapshot_of(2, ["a", "b"], {IN_RUN: [(0, 0), (1, 0)], SYNONYM: [(0, 1)]}))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("alpha", 1.1),
        ("alpha", float("nan")),
        ("dominant", "audio"),
        ("margin", 0),
        ("epochs", 0),
        ("dimension", 2.5),
        ("dimension", 5000),
        ("seed", -1),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        trained(SPELLINGS, **{name: value})
