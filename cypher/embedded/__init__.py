"""A real Neo4j Community that needs neither Docker nor an installed Java."""
