// The knowledge points of a presentation's material that is not hidden, each with those that precede it or are part of it.
// :param {presentation: 'PY101/2026-spring'}
MATCH (:Presentation {id: $presentation})<-[:BELONGS_TO]-(item)-[:CONTAINS]->(point:KnowledgePoint)
WHERE NOT (coalesce(item.hidden, false) OR coalesce(item.deleted, false))
WITH DISTINCT point
RETURN point.id AS id, point.name AS title,
       [(earlier:KnowledgePoint)-[:PRECEDES]->(point) | earlier.id]
         + [(point)-[:CONTAINS]->(part:KnowledgePoint) | part.id] AS rests_on
ORDER BY id
