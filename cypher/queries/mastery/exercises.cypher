// Every exercise, with the presentations that it belongs to and the knowledge points that it contains.
MATCH (exercise:Exercise {_learngraph: true})
RETURN exercise.id AS id, exercise.name AS title, exercise.hidden AS is_hidden,
       [(exercise)-[:BELONGS_TO]->(run:Presentation) | run.id] AS presentations,
       [(exercise)-[:CONTAINS]->(point:KnowledgePoint) | [point.id, point.name]] AS points
ORDER BY id
