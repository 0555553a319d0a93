"""Known formats that are not read, each with its signature and what to load in its place."""

import re
from collections.abc import Sequence
from itertools import islice

from .sheets.datasets import matches_signature
from .sheets.headers import strip_punctuation
from .sheets.sheet import Grid


class UnsupportedFileError(Exception):
    """The file gives no rows, for the reason in the message. In a directory it is skipped; a named file is an error."""


_TO_XAPI = "convert it to xAPI, or to an events table (docs/data.md)"
_MOODLE_SOURCES = "load the course's backup with user data, and its log report"
_WEB_SERVICE = "a response of Moodle's web service {}, which is not read: " + _MOODLE_SOURCES
_GRADES = "{}, which is not read: write a row for each grade in submissions.csv (learner,assessment,score)"
_JSON = r"\A\s*[\[{](?!.*\"verb\"\s*:\s*\{)"


def _require_keys(*keys: str) -> str:
    """Return a pattern for JSON that has all of `keys` and is not xAPI."""
    return _JSON + "".join(rf'(?=.*"(?:{key})"\s*:)' for key in keys)


CONTENT_SIGNATURES = {
    _JSON + r".*purl\.imsglobal\.org\\?/ctx\\?/caliper": f"Caliper events, and Caliper is not read: {_TO_XAPI}",
    _require_keys("event_type", "event_source", "event|context"): (
        "an Open edX tracking log: convert it to xAPI, with Open edX's event-routing-backends"
    ),
    _require_keys("metadata", "event_name", "root_account_id|root_account_uuid"): f"Canvas Live Events: {_TO_XAPI}",
    _require_keys("modules", "summaryformat"): _WEB_SERVICE.format("core_course_get_contents"),
    _require_keys("fullname", "profileimageurl"): _WEB_SERVICE.format("for users"),
    _require_keys("usergrades"): _WEB_SERVICE.format("gradereport_user_get_grade_items"),
    _require_keys("attempts?", "uniqueid", "sumgrades"): _WEB_SERVICE.format("for quiz attempts"),
    _require_keys("statuses", "cmid"): _WEB_SERVICE.format("for activity completion"),
    _require_keys("exception", "errorcode"): f"an error response of a Moodle web service: {_MOODLE_SOURCES}",
    _JSON + r'.*"warnings"\s*:\s*\[\s*\]\s*\}\s*\Z': _WEB_SERVICE.format("API"),
    r"\A\s*(?:<\?xml[^>]*>\s*)?<RESPONSE>": _WEB_SERVICE.format("API"),
    r"\A\s*(?:<\?xml[^>]*>\s*)?<results\b[^>]*>\s*<result>": (
        "a Moodle gradebook in XML: export it as a plain text file or a spreadsheet"
    ),
    r"\A\s*(?:<[?!][^>]*>\s*)*+<(?:questestinterop|(?:qti-)?assessment-?(?:[Ii]tem|[Tt]est))\b": (
        "QTI questions outside a package: load the course as a Common Cartridge, or the questions as Moodle XML"
    ),
    r"\A\s*(?:<\?xml[^>]*>\s*)?<course\b[^>]*\burl_name=": (
        "an Open edX course (OLX), which is not read: list its parts in resources.csv (docs/data.md)"
    ),
    r"\A\s*(?i:<!doctype html|<html\b)": "an HTML page: download the report as CSV or Excel",
    r"\A(?:\s|--[^\n]*+|/\*.*?\*/;?)*+(?:CREATE (?:TABLE|DATABASE)|INSERT INTO|DROP TABLE|SET \w+ ?=|PRAGMA |"
    r"BEGIN TRANSACTION|START TRANSACTION)|\A(?:--\s*)+(?:\w+ )+(?i:dump)|\APGDMP|\ASQLite format 3": (
        "an SQL dump or database: export each table as CSV with a header. Of Moodle's, logstore_standard_log is read"
    ),
    r"\A%PDF-": "a PDF: download the report as CSV or Excel",
    r"\A(?:7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)": "not a zip, gzip or tar archive: unpack it",
    r"\A(?:\$FL[23]|<stata_dta>|ARROW1|\x89HDF|RD[XA][23]\n)": "a statistics package's data file: save it as CSV",
    r"\A\d+(?:,\d+)?\r?\n(?:[\w-]+(?:,[\w-]+)+,?\r?\n){1,2}[01](?:,[01])+,?\r?\n": (
        "knowledge-tracing sequences: write a row for each answer in answers.csv (learner,exercise,correct)"
    ),
}
HEADER_SIGNATURES = {
    "student id sisuserid|sisloginid section": _GRADES.format("a Canvas gradebook"),
    "id sectionid submitted ncorrect nincorrect": (
        "a Canvas quiz report: write a row for each answer in answers.csv (learner,exercise,correct)"
    ),
    "studentname studentid learningoutcomename learningoutcomeid": _GRADES.format("a Canvas outcomes report"),
    "lastname firstname username lastaccess availability|studentid": _GRADES.format("a Blackboard gradebook"),
    "orgdefinedid|username endoflineindicator": _GRADES.format("a Brightspace gradebook"),
    "studentid email username grade enrollmenttrack": _GRADES.format("an Open edX grade report"),
    r"state|status started(on)? completed response1": (
        "a Moodle quiz responses report, which has no marks: download the quiz's Grades report as CSV"
    ),
    r"state|status started(on)? completed grade\d+ q\d{4,}": (
        "a Moodle quiz report whose headings do not give the questions' marks: download it as CSV or Excel"
    ),
    "identifier fullname status grade maximumgrade": (
        "a Moodle assignment's grading worksheet: load the course's gradebook with its log report"
    ),
    "firstname lastname|surname emailaddress groups": (
        f"a Moodle list of participants, which has no ids: {_MOODLE_SOURCES}"
    ),
    "time eventcontext component eventname": (
        "a Moodle log report without the ids that its Description column has: download it again, and keep that column"
    ),
    "completed notcompleted": (  # cells of a learner's row, as its headings are the activities' titles
        "a Moodle activity completion report whose columns were changed: download it again, and load it as it is"
    ),
    "time userid course module cmid action": (
        "Moodle's legacy log table mdl_log, which is not read: export logstore_standard_log, or the log report"
    ),
    "coursemoduleid userid completionstate": f"Moodle's table course_modules_completion: {_MOODLE_SOURCES}",
    "course module instance section visible": f"Moodle's table course_modules: {_MOODLE_SOURCES}",
    "actiontype itemid useranswer source platform": "an EdNet KT2, KT3 or KT4 action log: load KT1, with questions.csv",
    "uid concepts responses": (
        "pyKT's sequences: load the data set's own files, or answers.csv (learner,exercise,correct)"
    ),
    "headidtoken relationidtoken tailidtoken": (
        "RecBole's knowledge graph: write links between concepts in concept_links.csv (source,relation,target)"
    ),
    "itemidtoken entityidtoken": "RecBole's entity links: write them in resources.csv (resource,concepts)",
}
HEADER_LINE_COUNT = 3


def reject_by_content(head: bytes) -> None:
    """Raise `UnsupportedFileError` if the first bytes of a file match a signature."""
    text = head.removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    for pattern, description in CONTENT_SIGNATURES.items():
        if re.match(pattern, text, re.DOTALL):
            raise UnsupportedFileError(description)


def reject_by_header(grids: Sequence[Grid]) -> None:
    """Raise `UnsupportedFileError` if one of the first lines matches a signature."""
    for line in (line for grid in grids for line in islice(grid.top(), HEADER_LINE_COUNT)):
        names = list(map(strip_punctuation, line))
        for signature, description in HEADER_SIGNATURES.items():
            if matches_signature(signature, names):
                raise UnsupportedFileError(description)
