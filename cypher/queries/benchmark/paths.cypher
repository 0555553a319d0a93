// graph_D as a plain path query: the resources that most paths of three hops lead to from a learner.
// :param {learner: 's122', k: 10}
MATCH (:Learner {id: $learner})-[:INTERACTED_WITH]->()<-[:INTERACTED_WITH]-()-[:INTERACTED_WITH]->(resource)
WITH resource, count(*) AS paths
RETURN resource.id AS id, paths ORDER BY paths DESC, id LIMIT $k
