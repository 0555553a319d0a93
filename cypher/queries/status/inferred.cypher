// How many knowledge points were proposed, and not supplied.
MATCH (point:KnowledgePoint {inferred: true, _learngraph: true})
RETURN count(point) AS points
