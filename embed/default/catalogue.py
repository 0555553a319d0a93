"""Links and figures that come from the syllabus alone."""

import numpy as np
from scipy import sparse

from ...ontology.timeline import Syllabus
from .links import Links

REACH = 12


def catalogue_links(syllabus: Syllabus) -> dict[str, Links]:
    items, count, points = syllabus.items, len(syllabus.items), syllabus.point_number
    ahead = _matrix(
        [[(at + gap, 0.75**gap) for gap in range(1, min(REACH + 1, count - at))] for at in range(count)], count
    )
    covers, needs = (
        _matrix([[(points[point], 1) for point in own if point in points] for own in lists], len(points))
        for lists in ([item.points for item in items], [item.builds_on for item in items])
    )
    alike = [
        [(syllabus.column_of[id], cosine) for id, cosine in item.alike if id in syllabus.column_of] for item in items
    ]
    rarity = sparse.diags_array(1 / covers.sum(axis=0).clip(min=1))
    shared = covers @ rarity @ covers.T
    matrices = {
        "ahead": ahead,
        "behind": ahead.T,
        "taught_by": covers.T,
        "same_points": shared - sparse.diags_array(shared.diagonal()),
        "prepares": covers @ rarity @ needs.T,
        "alike": _matrix(alike, count),
    }
    return {name: Links.of(sparse.csr_array(matrix)) for name, matrix in matrices.items()}


def _matrix(rows: list[list[tuple[int, float]]], columns: int) -> sparse.csr_array:
    cells = np.array([cell for row in rows for cell in row], dtype=float).reshape(-1, 2)
    offsets = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((cells[:, 1], cells[:, 0].astype(int), offsets), (len(rows), columns))
