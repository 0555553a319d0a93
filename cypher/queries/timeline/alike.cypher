// For each resource of a presentation, the others there that a vector index finds nearest, with their cosines.
// Replace <property>.
// :param {presentation: 'PY101/2026-spring', index: 'learngraph_Resource_transd', k: 16}
MATCH (run:Presentation {id: $presentation})<-[:BELONGS_TO]-(resource:Resource)
WHERE resource.`<property>` IS NOT NULL
CALL (run, resource) {
  CALL db.index.vector.queryNodes($index, $k, resource.`<property>`) YIELD node AS other, score
  WITH other, score WHERE other <> resource AND EXISTS { (other)-[:BELONGS_TO]->(run) }
  RETURN collect([other.id, round(2 * score - 1, 3)]) AS alike
}
RETURN collect([resource.id, alike]) AS resources
