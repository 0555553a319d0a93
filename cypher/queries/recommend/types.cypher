// The activity types that resources have.
MATCH (type:ActivityType {_learngraph: true})
WHERE EXISTS { (:Resource)-[:HAS_TYPE]->(type) }
RETURN collect(type.id) AS types
