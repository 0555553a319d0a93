// For each exercise of a presentation that names no knowledge point, the points of the nearest exercise that does.
// Replace <property>.
// :param {presentation: 'PY101/2026-spring', index: 'learngraph_Exercise_word2vec', k: 10, threshold: 0.8}
MATCH (:Presentation {id: $presentation})<-[:BELONGS_TO]-(exercise:Exercise)
WHERE exercise.`<property>` IS NOT NULL AND NOT (exercise)-[:CONTAINS]->(:KnowledgePoint)
CALL (exercise) {
  CALL db.index.vector.queryNodes($index, $k, exercise.`<property>`) YIELD node AS other
  WITH other, 2 * vector.similarity.cosine(exercise.`<property>`, other.`<property>`) - 1 AS cosine
  WHERE cosine > $threshold AND (other)-[:CONTAINS]->(:KnowledgePoint)
  RETURN other ORDER BY cosine DESC, other.id LIMIT 1
}
RETURN exercise.id AS exercise, [(other)-[:CONTAINS]->(point:KnowledgePoint) | point.id] AS points
