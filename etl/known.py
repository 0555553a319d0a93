"""What a load has to know of earlier ones to place its rows. Only the courses that it touches are read."""

from collections.abc import Collection
from dataclasses import dataclass, field

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.pull import pull_nodes
from ..ontology import ANSWERS, INTERACTIONS, PREREQUISITES, Label
from ..ontology.compound_ids import COMPOUND_IDS
from ..ontology.graph import ENDS, ID, Graph, id_frame, pair_frame
from ..ontology.tables import ACTIVITY_TABLES, ITEM_TABLES, STAND_IN_COURSE, TABLES, Tables
from .exclusions import ExcludedNode, StoredActivity, read_excluded_nodes, read_stored_activity
from .provisional import pull_provisional
from .registrations import count_completions_as_events
from .runs import Runs
from .staff import ROLE_LISTS, list_roles
from .voids import NO_VOIDS, Voids

REGISTERED = pl.Schema({"learner": ID, "presentation": ID, "stated": pl.Boolean, "id": ID})
has_course = pl.col("course").is_not_null()


@dataclass
class Known:
    runs: Runs
    """Those of earlier loads and of this one."""
    catalogue: Tables = field(default_factory=Tables)
    """The presentations and chapters, the items with their places and text, and the roles."""
    registered: pl.DataFrame = field(default_factory=REGISTERED.to_frame)
    """The registrations of the load's learners."""
    stranded: Tables = field(default_factory=Tables)
    """Earlier activity whose course or presentation the load may change."""
    derived: Graph = field(default_factory=Graph)
    """What earlier loads proposed or implied, and goes unless this one comes to the same."""
    voids: Voids = NO_VOIDS
    """Those of earlier loads and of this one."""
    new_voids: Voids = NO_VOIDS
    excluded_nodes: list[ExcludedNode] = field(default_factory=list)
    """Those that the load may change."""
    staff_activity: StoredActivity = field(default_factory=StoredActivity)
    """Of the learners whom a stored or a new role calls staff."""
    registration_ids: pl.DataFrame = field(default_factory=COMPOUND_IDS.to_frame)
    chapter_ids: pl.DataFrame = field(default_factory=COMPOUND_IDS.to_frame)

    def drop_items(self, obsolete: Graph) -> None:
        """Remove the rows of the items in `obsolete`, so that the load does not derive them again."""
        for label, (column, described_in, used_in) in ITEM_TABLES.items():
            is_obsolete = pl.col(column).is_in(obsolete.nodes_of(label)["id"].implode())
            for tables, name in ((self.catalogue, described_in), (self.stranded, used_in)):
                tables.files[name] = [rows.remove(is_obsolete) for rows in tables.files[name]]


def pull_known(database: Database | None, tables: Tables, prefix: str, prefixes: set[str]) -> Known:
    """`prefixes` are those of all loads, including this one's `prefix`."""
    stored_voids = {id for [id] in database.read(query("load/voided"))} if database else set()
    void_ids = {prefix + id for id in tables["voided"]["voided"]}
    voids, new_voids = Voids(stored_voids | void_ids, prefixes), Voids(void_ids - stored_voids, prefixes)
    if not database:
        return Known(Runs(tables), voids=voids, new_voids=new_voids)

    tables, catalogue, stand_in = count_completions_as_events(tables), Tables(), prefix + STAND_IN_COURSE
    presentations = [dict(record) for record in database.read(query("load/presentations"))]
    catalogue.add("presentations", pl.DataFrame(presentations, TABLES["presentations"].schema))
    catalogue.add("chapters", _rows(database, "chapters", query("load/chapters")))
    staffed = _list_courses(database, "load/staff", people=tables["learners"]["learner"].to_list())
    courses = list({*_touched(database, tables, catalogue, stand_in), *staffed})
    runs = Runs(catalogue + tables, {row["id"]: row["course"] for row in presentations})
    stranded, derived = pull_provisional(database, catalogue["presentations"], runs, tables, courses)
    known = Known(runs, catalogue, stranded=stranded, derived=derived, voids=voids, new_voids=new_voids)

    catalogue.add("staff", list_roles(pull_nodes(database, Label.COURSE, ROLE_LISTS, id_frame(courses)["id"])))
    staff = (catalogue + tables)["staff"].filter("staff")["learner"].unique().to_list()
    known.staff_activity = read_stored_activity(database, staff)
    people = (tables + known.staff_activity.tables).distinct("learner")
    known.excluded_nodes = read_excluded_nodes(database, courses, people, [stand_in])
    _pull_points(database, courses, known)
    for label in ITEM_TABLES:
        _pull_items(database, label, tables, courses, known)

    learners = (tables + stranded).distinct("learner", ACTIVITY_TABLES).to_list()
    learners += {node["learner"] for node in known.excluded_nodes}
    records = database.read(query("load/registrations"), learners=learners)
    registered = pl.DataFrame(list(map(tuple, records)), REGISTERED, orient="row")
    implied = derived.nodes[Label.PRESENTATION]
    is_placed_again = pl.col("id").is_in(derived.nodes[Label.REGISTRATION]["id"].implode())
    known.registered = registered.join(implied, left_on="presentation", right_on="id", how="anti").with_columns(
        pl.col("stated") & ~is_placed_again
    )

    [[registrations, chapters]] = database.read(
        query("load/compound_ids"),
        presentations=_list_nested([*runs.course_of, *(set(courses) - set(runs.course_of.values()))]),
    )
    known.chapter_ids = pl.DataFrame(chapters, COMPOUND_IDS, orient="row")
    known.registration_ids = pl.concat(
        [
            registered.select("presentation", pl.col("learner").alias("part"), "id"),
            pl.DataFrame(registrations, COMPOUND_IDS, orient="row"),
        ]
    )
    return known


def _list_courses(database: Database, path: str, **parameters: Collection[str]) -> list[str]:
    records = database.read(query(path), **parameters) if all(parameters.values()) else []
    return [record["course"] for record in records]


def _list_nested(presentations: Collection[str]) -> list[str]:
    """Return the ids that are another followed by a slash and more, and those others. Only their parts can collide."""
    ids = set(presentations)
    pairs = ((id[:index], id) for id in ids for index, character in enumerate(id) if character == "/")
    return sorted({id for pair in pairs if pair[0] in ids for id in pair})


def _touched(database: Database, tables: Tables, catalogue: Tables, stand_in: str) -> list[str]:
    """The courses that the load names, or whose items or proposed knowledge points it names."""
    named = tables.distinct("course")
    courses, is_vague = set(named.drop_nulls()), False
    for label, (item, *own) in ITEM_TABLES.items():
        if items := tables.distinct(item).to_list():
            courses.update(database.read(query("load/courses_of", label=label), items=items)[0]["courses"])
        placing = pl.any_horizontal(pl.col("^(presentation|chapter)$").is_not_null())
        is_vague |= any(tables[name].select((~has_course & placing).any()).item() for name in own)
    points = pl.concat([tables["concepts"]["concept"], *tables["concept_links"].select(ENDS)]).unique().to_list()
    if points:
        courses.update(database.read(query("load/courses_proposing"), points=points)[0]["courses"])
    if named.has_nulls() or len(tables["chapters"]):
        courses.add(stand_in)
    # A chapter or a presentation alone can lead an item to any course.
    if is_vague or (stand_in in courses and database.read(query("load/has_chapters"), run=stand_in)[0][0]):
        courses.update(catalogue["presentations"]["course"])
    return [course for course in courses if course == stand_in or not course.endswith(STAND_IN_COURSE)]


def _pull_points(database: Database, courses: list[str], known: Known) -> None:
    points = database.read(query("load/points"), courses=courses)
    supplied = [(id, title) for id, title, inferred, _ in points if not inferred]
    known.catalogue.add("concepts", pl.DataFrame(supplied, {"concept": ID, "title": pl.String}, orient="row"))
    known.derived.nodes[Label.KNOWLEDGE_POINT] = id_frame(id for id, _, inferred, _ in points if inferred)
    known.derived.edges[PREREQUISITES] = pair_frame((earlier, id) for id, *_, before in points for earlier in before)


def _pull_items(database: Database, label: Label, tables: Tables, courses: list[str], known: Known) -> None:
    """With the activity on those that had no course, and that the load may give one."""
    item, described_in, used_in = ITEM_TABLES[label]
    placements = _rows(database, described_in, query("load/placements", label=label), item, courses=courses)
    known.catalogue.add(described_in, placements)

    named = tables[described_in], tables[used_in].filter(has_course)
    may_move = pl.col(item).is_in(pl.concat(rows[item].unique() for rows in named).implode())
    if label is Label.ASSESSMENT:
        activity = query("load/submissions_to")
    else:
        activity = query("load/activity_on", INTERACTIONS if label is Label.RESOURCE else ANSWERS)
        may_move |= pl.col("chapter").is_in((known.catalogue + tables)["chapters"]["chapter"].implode())
    moving = known.catalogue[described_in].filter(~has_course, may_move)[item].to_list()
    known.stranded.add(used_in, _rows(database, used_in, activity, item, items=moving))


def _rows(database: Database, table: str, text: str, item: str = "item", **parameters: list[str]) -> pl.DataFrame:
    """A query's answer as rows of a plain table, where its column `item` has the name given."""
    if not all(parameters.values()):  # planning a query takes longer than a small load
        return pl.DataFrame()
    records, _, names = database.run(text, dict(parameters), write=False)
    columns = {item if name == "item" else name: [record[name] for record in records] for name in names}
    schema = TABLES[table].schema
    return pl.DataFrame([pl.Series(name, columns[name], schema[name]) for name in columns if name in schema])
