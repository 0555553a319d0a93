"""What the graph is made of: its types, the plain tables, and the forms that it takes in memory."""

from .schema import (
    ANSWERS,
    ENTITIES,
    INTERACTIONS,
    LINKS,
    MATERIAL,
    SUBMISSIONS,
    Entity,
    Label,
    Link,
    Properties,
    Relation,
    Type,
    link,
)

__all__ = [
    "ANSWERS",
    "ENTITIES",
    "INTERACTIONS",
    "LINKS",
    "MATERIAL",
    "SUBMISSIONS",
    "Entity",
    "Label",
    "Link",
    "Properties",
    "Relation",
    "Type",
    "link",
]
