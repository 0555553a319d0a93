// The k nodes nearest to a vector, through a vector index.
// :param {index: 'learngraph_Learner_node2vec', k: 10, vector: [x IN range(1, 128) | rand()]}
CALL db.index.vector.queryNodes($index, $k, $vector) YIELD node, score
WITH node ORDER BY score DESC, node.id
RETURN collect(node.id) AS ids
