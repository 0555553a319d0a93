// The learners whose node2vec vectors are nearest to a learner's. It needs plrec.
// :param {learner: 's122'}
MATCH (learner:Learner {id: $learner}) WHERE learner.node2vec IS NOT NULL
CALL db.index.vector.queryNodes('learngraph_Learner_node2vec', 11, learner.node2vec) YIELD node AS other, score
WITH * WHERE other <> learner
RETURN other.id AS other, round(2 * score - 1, 3) AS cosine
