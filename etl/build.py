"""Plain tables into the graph. Every format comes this way."""

import polars as pl

from ..ontology import COMPLETIONS, Label
from ..ontology.graph import Graph
from ..ontology.tables import ITEM_TABLES, STAND_IN_COURSE, Tables
from .catalogue import add_chapters, add_concepts, add_courses, add_items, mark_listed, place_items
from .exclusions import Exclusion, RoleFilter, decode_nodes
from .history import HISTORIES, build_histories
from .input import Input
from .known import Known
from .learners import add_learners
from .proposals.attach import add_proposals
from .registrations import add_registrations, count_completions_as_events
from .staff import PERSON, add_roles, list_roles, resolve_roles
from .versions import order_catalogue, select_latest_results


def build_graph(load_input: Input, known: Known) -> tuple[Graph, Exclusion]:
    graph, tables, runs = Graph(), load_input.tables, known.runs
    stand_in = load_input.reading.prefix + STAND_IN_COURSE
    described = order_catalogue(known.catalogue + count_completions_as_events(tables))
    is_posted = load_input.reading.is_posted
    placements = {label: place_items(label, described, runs, stand_in, is_posted) for label in ITEM_TABLES}
    courses = {
        label: places.join(runs.frame(), on="presentation").select("item", "course").unique()
        for label, places in placements.items()
    }

    add_concepts(graph, tables)
    chapter_ids = add_chapters(graph, described, runs, pl.concat(placements.values()), known.chapter_ids)
    for label, places in placements.items():
        add_items(graph, label, described, places, chapter_ids)
        mark_listed(graph, label, tables)
    add_proposals(graph, runs.course_of, described["concepts"])

    roles = pl.concat([_inherit_roles(known, courses, stand_in), described["staff"]])
    default_courses = _courses_of(described, courses) if roles["course"].has_nulls() else ()
    add_roles(graph, resolve_roles(roles, default_courses))
    role_filter = RoleFilter(list_roles(graph.nodes_of(Label.COURSE)).filter("staff"), courses, runs, stand_in)
    exclusion = role_filter.apply(tables, known.excluded_nodes, known.staff_activity, load_input.superseded)
    stranded, kept = role_filter.split_activity(known.stranded)[0], exclusion.kept

    add_learners(graph, kept)
    activity = count_completions_as_events(stranded + kept)
    add_registrations(graph, activity, runs, placements, known.registered, known.registration_ids)
    add_courses(graph, tables, runs)
    for link in HISTORIES:
        graph.add_edges(link, build_histories(link, kept))
    completions = kept["completions"].drop("course").rename({"learner": "source", "resource": "target"})
    graph.add_edges(COMPLETIONS, select_latest_results(COMPLETIONS, completions))
    return graph, exclusion


def _inherit_roles(known: Known, courses: dict[Label, pl.DataFrame], stand_in: str) -> pl.DataFrame:
    """Return the roles of the `stand_in` course for each course that its excluded activity now belongs to."""
    roles = known.catalogue["staff"].filter(course=stand_in)
    if not len(roles):
        return roles
    nodes = [node for node in known.excluded_nodes if node.get("course") == stand_in]
    excluded = count_completions_as_events(decode_nodes(nodes))
    people = pl.concat(
        excluded[used_in].select("learner", item=column).join(courses[label], on="item").select(PERSON)
        for label, (column, _, used_in) in ITEM_TABLES.items()
    )
    return roles.drop("course").join(people.unique(), on="learner").select(roles.columns)


def _courses_of(tables: Tables, courses: dict[Label, pl.DataFrame]) -> set[str]:
    """Those in which the load has people."""
    used = [
        courses[label].filter(pl.col("item").is_in(tables[used_in][column].unique().implode()))
        for label, (column, _, used_in) in ITEM_TABLES.items()
    ]
    return {course for rows in (*used, tables["enrolments"], tables["courses"]) for course in rows["course"].unique()}
