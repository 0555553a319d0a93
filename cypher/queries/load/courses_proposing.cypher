// The courses for which some knowledge points were proposed.
// :param {points: ['PY101/recursion']}
MATCH (point:KnowledgePoint) WHERE point.id IN $points
MATCH (point)<-[:CONTAINS {inferred: true}]-()-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course)
RETURN collect(DISTINCT course.id) AS courses
