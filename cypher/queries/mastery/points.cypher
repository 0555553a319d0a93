// The id and the title of every knowledge point.
MATCH (point:KnowledgePoint {_learngraph: true})
RETURN collect([point.id, point.name]) AS points
