// The resources nearest in the course graph to the one that a learner opened last. It needs transd.
// :param {learner: 's122'}
MATCH (:Learner {id: $learner})-[opened:INTERACTED_WITH]->(resource WHERE resource.transd IS NOT NULL)
WITH resource ORDER BY opened.last DESC LIMIT 1
CALL db.index.vector.queryNodes('learngraph_Resource_transd', 6, resource.transd) YIELD node AS other, score
WITH * WHERE other <> resource
RETURN resource.name AS opened, other.name AS other, round(2 * score - 1, 3) AS cosine
