// Every presentation that has a registration.
MATCH (run:Presentation {_learngraph: true})
WHERE EXISTS { (:Registration)-[:REGISTERS_FOR]->(run) }
RETURN run.id AS id ORDER BY id
