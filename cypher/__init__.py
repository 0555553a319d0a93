"""Everything that touches Neo4j: the queries, the connection, bulk reads and writes, the embedded server."""
