// The k nodes nearest to a vector, out of some, by scoring each. Replace each <placeholder>.
// :param {ids: ['s001', 's002'], k: 1, vector: [x IN range(1, 128) | rand()]}
MATCH (node:`<label>`)
WHERE node.id IN $ids AND node.`<property>` IS NOT NULL
WITH node ORDER BY vector.similarity.cosine(node.`<property>`, $vector) DESC, node.id LIMIT $k
RETURN collect(node.id) AS ids
