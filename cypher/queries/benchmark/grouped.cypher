// graph_D at its best: the same counts as paths.cypher, with each peer expanded once, however many paths reach them.
// A path may not go back along an edge, so one to a resource that the learner opened is one fewer for each peer on it.
// :param {learner: 's122', k: 10}
MATCH (me:Learner {id: $learner})
MATCH (me)-[:INTERACTED_WITH]->()<-[:INTERACTED_WITH]-(peer)
WITH me, peer, count(*) AS shared
MATCH (peer)-[:INTERACTED_WITH]->(resource)
WITH me, resource, sum(shared) AS walks, count(*) AS peers
WITH resource, walks - CASE WHEN EXISTS { (me)-[:INTERACTED_WITH]->(resource) } THEN peers ELSE 0 END AS paths
WHERE paths > 0
RETURN resource.id AS id, paths ORDER BY paths DESC, id LIMIT $k
