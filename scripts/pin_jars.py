"""Pin the jars of a Neo4j release: `python scripts/pin_jars.py 2026.08.1`.

Resolving the POMs takes minutes, so it is done here, once, and users only download what the list names.
"""

import hashlib
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jgo
from jgo.maven import Artifact

BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
# The Parquet importer needs these, but the POMs leave them out.
PARQUET = (
    "com.fasterxml.woodstox:woodstox-core:7.2.2",
    "org.codehaus.woodstox:stax2-api:4.3.0",
    "org.apache.commons:commons-collections4:4.6.0",
    "org.apache.hadoop.thirdparty:hadoop-shaded-guava:1.5.0",
)


def pinned(jar: Artifact) -> str:
    path = f"{jar.groupId.replace('.', '/')}/{jar.artifactId}/{jar.version}/{jar.filename}"
    return f"{hashlib.sha256(jar.resolve().read_bytes()).hexdigest()}  {path}\n"


def main(version: str) -> None:
    server = jgo.resolve(f"org.neo4j:neo4j:{version}+org.neo4j.app:neo4j-server:{version}")
    extras = [jgo.resolve(coordinate)[0] for coordinate in (BROWSER, *PARQUET)]
    jars = {(jar.groupId, jar.artifactId, jar.classifier): jar for jar in (*extras, *server) if jar.packaging == "jar"}
    with ThreadPoolExecutor(8) as pool:
        lines = pool.map(pinned, (jars[name] for name in sorted(jars)))
    (Path(__file__).parent.parent / "cypher/embedded/jars" / f"{version}.txt").write_text("".join(lines))


if __name__ == "__main__":
    main(sys.argv[1])
