"""A style sheet for Neo4j Browser: a colour for each group of entity types, and names as captions."""

import json

from .schema import ENTITIES, Label

COLOURS = {
    "background": "#f2c879",
    "registration": "#c9ced8",
    "assessment": "#f0a3a3",
    "interaction": "#9cc2ff",
    "course": "#94dbb8",
}
PROMINENT = Label.LEARNER, Label.COURSE, Label.KNOWLEDGE_POINT


def style_sheet() -> str:
    rules = {"relationship": {"color": "#a5abb6", "shaft-width": "1px", "font-size": "8px", "caption": "<type>"}}
    for label, entity in ENTITIES.items():
        colours = {"color": COLOURS[entity.group], "border-color": "#566173", "text-color-internal": "#1b2430"}
        rules[f"node.{label}"] = colours | {"diameter": "80px" if label in PROMINENT else "65px", "caption": "{name}"}
    return json.dumps(rules).replace("#", r"\u0023")  # Browser cuts what a link gives it at the first #
