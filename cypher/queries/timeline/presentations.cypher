// Every presentation that has a resource.
MATCH (run:Presentation {_learngraph: true})
WHERE EXISTS { (:Resource)-[:BELONGS_TO]->(run) }
RETURN run.id AS id ORDER BY id
