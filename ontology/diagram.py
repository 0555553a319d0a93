"""The reference part of docs/ontology.md. `python -m learngraph.ontology.diagram` prints it."""

from itertools import groupby

from .schema import ENTITIES, LINKS, Properties, Relation


def reference() -> str:
    return "\n\n".join("\n".join(part) for part in (_diagram(), _entities(), _relations())) + "\n"


def _diagram() -> list[str]:
    lines = ["```mermaid", "flowchart LR"]
    for group, entities in groupby(ENTITIES.values(), key=lambda entity: entity.group):
        lines += [f"  subgraph {group}", *(f"    {entity.label}" for entity in entities), "  end"]
    arrows = [f"  {link.source} {'-.->' if link.learned else '-->'}|{link.relation}| {link.target}" for link in LINKS]
    return [*lines, *arrows, "```"]


def _entities() -> list[str]:
    rows = [
        f"| `{entity.label}`{' (learned)' * entity.learned} | {_listed(entity.own)} | {'yes' * entity.searchable} |"
        for entity in ENTITIES.values()
    ]
    return ["| entity | properties beside `id` and `name` | vector index |", "|---|---|---|", *rows]


def _relations() -> list[str]:
    lines = ["| relation | from → to | properties |", "|---|---|---|"]
    for relation in Relation:
        links = [link for link in LINKS if link.relation == relation]
        ends = "; ".join(f"{link.source} → {link.target}{' (learned)' * link.learned}" for link in links)
        properties = {name: kind for link in links for name, kind in link.properties.items()}
        lines.append(f"| `{relation}` | {ends} | {_listed(properties)} |")
    return lines


def _listed(properties: Properties) -> str:
    return ", ".join(f"`{name}` {kind.value}" for name, kind in properties.items())


if __name__ == "__main__":
    print(reference(), end="")
