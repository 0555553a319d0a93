"""The Open University Learning Analytics Dataset (Kuzilek, Hlosta and Zdrahal, 2017; CC BY 4.0) as plain tables."""

from datetime import date
from pathlib import Path

import polars as pl
lazy import requests

from ..errors import DownloadError, InputError
from ..ontology.schema import DAY
from ..ontology.tables import Cell, Table, Tables
from ..progress import log, step
from ..settings import cache_folder
lazy from ..download import download

FORMAT = "OULAD"
PUBLISHED_COPIES = {
    "https://ndownloader.figshare.com/files/8606371": (
        "90dda45037939953f979072fa70a809ebe07e90ec783c408762af7698a3825ec"
    ),
    "https://archive.ics.uci.edu/static/public/349/open+university+learning+analytics+dataset.zip": (
        "f2ed1902616c1fe8d2824d872c0b7d2d72be435bf0124d077044fe4be2c6d3e4"
    ),
}
MISSING = "?"
"""One published copy writes this for a missing value."""

C = Cell
_RUN = {"code_module": C.ID, "code_presentation": C.CODE}
_REGISTRATION = _RUN | {"id_student": C.LEARNER}
TABLES = {
    name: Table(name, required, optional, format=FORMAT)
    for name, required, optional in (
        ("courses", _RUN | {"module_presentation_length": C.COUNT}, {}),
        ("vle", _RUN | {"id_site": C.ID, "activity_type": C.TEXT}, {"week_from": C.COUNT, "week_to": C.COUNT}),
        (
            "assessments",
            _RUN | {"id_assessment": C.ID},
            {"assessment_type": C.TEXT, "date": C.INTEGER, "weight": C.NUMBER},
        ),
        (
            "studentInfo",
            _REGISTRATION,
            dict.fromkeys(("gender", "region", "highest_education", "imd_band", "age_band", "final_result"), C.TEXT)
            | {"num_of_prev_attempts": C.COUNT, "studied_credits": C.NUMBER, "disability": C.FLAG},
        ),
        ("studentRegistration", _REGISTRATION, {"date_registration": C.INTEGER, "date_unregistration": C.INTEGER}),
        (
            "studentAssessment",
            {"id_assessment": C.ID, "id_student": C.LEARNER, "date_submitted": C.INTEGER},
            {"is_banked": C.FLAG, "score": C.NUMBER},
        ),
        ("studentVle", _REGISTRATION | {"id_site": C.ID, "date": C.INTEGER, "sum_click": C.COUNT}, {}),
    )
}


def fetch() -> Path:
    """The publisher's zip, downloaded once."""
    target = cache_folder() / "oulad.zip"
    failures = []
    for url, sha256 in () if target.exists() else PUBLISHED_COPIES.items():
        try:
            with step("Downloading OULAD"), requests.Session() as session:
                download(session, url, sha256, target)
            break
        except DownloadError as error:
            failures.append(str(error))
    if not target.exists():
        raise DownloadError("\n".join([*failures, "Download OULAD yourself, then run `learngraph etl ZIP`."]))
    log.info("OULAD is by Kuzilek, Hlosta and Zdrahal, Scientific Data 4:170171 (2017), under CC BY 4.0.")
    return target


def describe_remedy(table: str) -> str:
    """Return what to do about a copy of `table` that lacks required columns."""
    alternative = ", or load it as undated events: --column resource=id_site --column clicks=sum_click --column time="
    return f"Load the file with its published columns{alternative if table == 'studentVle' else '.'}"


def to_plain(parts: dict[str, list[pl.DataFrame]]) -> Tables:
    """One copy of OULAD, whole or not. The numbered parts of a table count as one file."""
    given = {
        name: pl.concat(parts.get(name) or [table.schema.to_frame()], rechunk=False) for name, table in TABLES.items()
    }
    starts = _starts(
        pl.concat(
            rows.select(pl.col("code_presentation").unique())
            for name, rows in given.items()
            if name != "studentAssessment"
        )
    )
    place = {"course": pl.col("code_module"), "presentation": pl.col("code_presentation")}
    registration = place | {"learner": pl.col("id_student")}

    def time(day: str | pl.Expr) -> pl.Expr:
        return starts + (pl.col(day) if isinstance(day, str) else day) * DAY

    tables = Tables()
    tables.add(
        "presentations", given["courses"].select(**place, starts=starts, ends=time("module_presentation_length"))
    )

    week = pl.col("week_from")
    sites = given["vle"].with_columns(chapter=pl.format("week-{}", week))
    tables.add("resources", sites.select("chapter", **place, resource="id_site", type="activity_type"))
    chapters = sites.drop_nulls("chapter").select("chapter", **place, title=pl.format("Week {}", week), position=week)
    tables.add("chapters", chapters.unique(maintain_order=True))

    # Oldest first, so that where a learner's background differs between registrations, the latest holds.
    info = given["studentInfo"].sort(starts, maintain_order=True)
    band = pl.col("imd_band").str.replace(r"^(\d+-\d+)$", "${1}%")
    background = "gender", "region", "age_band", "disability"
    tables.add(
        "learners", info.select(*background, learner="id_student", education="highest_education", deprivation=band)
    )
    tables.add(
        "enrolments",
        info.select(**registration, attempts="num_of_prev_attempts", credits="studied_credits", result="final_result"),
    )
    tables.add(
        "enrolments",
        given["studentRegistration"].select(
            **registration, time=time("date_registration"), withdrawn=time("date_unregistration")
        ),
    )

    assessments = given["assessments"]
    tables.add(
        "assessments",
        assessments.select("weight", **place, assessment="id_assessment", type="assessment_type", due=time("date")),
    )
    submissions = given["studentAssessment"].join(
        assessments.unique("id_assessment"), on="id_assessment", how="left", maintain_order="left"
    )
    if len(unknown := submissions.filter(pl.col("code_module").is_null())):
        raise InputError(
            f"OULAD's studentAssessment names the assessment {unknown['id_assessment'][0]}, which is not in the "
            "assessments.csv beside it. Its days cannot be dated without that."
        )
    tables.add(
        "submissions",
        submissions.select(
            "score", **registration, assessment="id_assessment", time=time("date_submitted"), banked="is_banked"
        ),
    )
    tables.add(
        "events", given["studentVle"].select(**registration, resource="id_site", time=time("date"), clicks="sum_click")
    )
    return tables


def _starts(rows: pl.DataFrame) -> pl.Expr:
    """When a row's presentation starts: 2013B on 1 February 2013, and 2013J on 1 October."""
    codes = rows["code_presentation"].unique()
    text = codes.cast(pl.String).str.to_uppercase()
    if len(odd := codes.filter(~text.str.contains(r"^20\d\d[A-L]$"))):
        raise InputError(f"OULAD's code_presentation is a year and a letter, such as 2013J, and not {odd[0]!r}.")
    days = pl.Series([date(int(code[:4]), ord(code[4]) - ord("A") + 1, 1) for code in text], dtype=pl.Date)
    return pl.col("code_presentation").replace_strict(codes, days.dt.epoch("s"), return_dtype=pl.Int64)
