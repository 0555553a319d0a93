"""Finding forgotten ids inside the stored ids and text of course material, and in the bookkeeping."""

from ..ontology import Label
from ..ontology.privacy import map_json_strings
from ..ontology.tables import TABLES
from .database import Database
from .rewrite import Converter, Rewrite, list_string_properties
from .tombstones import TombstoneMatcher

RENAMED_LABELS = Label.RESOURCE, Label.EXERCISE, Label.ASSESSMENT, Label.KNOWLEDGE_POINT
"""Their ids are part of no other id, so a forgotten id inside one can be replaced."""


def plan_redactions(database: Database, matcher: TombstoneMatcher) -> Rewrite:
    def redact_json(text: str) -> str:
        return map_json_strings(text, matcher.redact_text)

    rewrite = Rewrite()
    for label in RENAMED_LABELS:
        converters: dict[str, Converter] = dict.fromkeys(list_string_properties(label), matcher.redact_text)
        rewrite.add_nodes(database, label, converters | {"restriction": redact_json})
    for label in Label.CHAPTER, Label.COURSE:
        rewrite.add_nodes(database, label, dict.fromkeys(("name", "description"), matcher.redact_text))
    rewrite.add_nodes(database, "_Excluded", dict.fromkeys(TABLES, redact_json))
    rewrite.add_nodes(database, "_Voided", {"id": matcher.redact_text})
    rewrite.add_nodes(database, "_Metadata", dict.fromkeys(("id", "value"), matcher.redact_text))
    rewrite.add_nodes(database, "_Model", {"settings": redact_json})
    rewrite.add_nodes(database, "_Load", {"command": matcher.redact_command})
    return rewrite
