// The k nodes nearest to a node, through a vector index, with their cosines. No row means no such node, and null that
// it has no vector. Replace each <placeholder>.
// :param {ids: ['s122'], index: 'learngraph_Learner_node2vec', k: 10}
MATCH (node:`<label>` {_learngraph: true})
WHERE node.id IN $ids
RETURN CASE WHEN node.`<property>` IS NOT NULL THEN COLLECT {
  CALL db.index.vector.queryNodes($index, $k + 1, node.`<property>`) YIELD node AS other
  WHERE other <> node AND other._learngraph
  WITH other, 2 * vector.similarity.cosine(node.`<property>`, other.`<property>`) - 1 AS cosine
  RETURN [other.id, cosine, other.name] ORDER BY cosine DESC, other.id LIMIT $k
} END AS nearest
