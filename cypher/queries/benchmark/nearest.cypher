// embed_M through the vector indexes: the resources nearest a learner, the learners nearest the sum of those, and the
// resources nearest the sum of those.
// :param {learner: 's122', width: 10, k: 10}
MATCH (me:Learner {id: $learner})
CALL db.index.vector.queryNodes('learngraph_Resource_node2vec', $width, me.node2vec) YIELD node
WITH collect(node.node2vec) AS found
WITH [at IN range(0, size(found[0]) - 1) | reduce(sum = 0.0, vector IN found | sum + vector[at])] AS centre
CALL db.index.vector.queryNodes('learngraph_Learner_node2vec', $width, centre) YIELD node
WITH collect(node.node2vec) AS found
WITH [at IN range(0, size(found[0]) - 1) | reduce(sum = 0.0, vector IN found | sum + vector[at])] AS centre
CALL db.index.vector.queryNodes('learngraph_Resource_node2vec', $k, centre) YIELD node
RETURN node.id AS id
