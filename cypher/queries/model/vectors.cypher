// The vectors of some nodes. Replace each <placeholder>.
// :param {ids: ['s122']}
MATCH (node:`<label>`)
WHERE node.id IN $ids AND node.`<property>` IS NOT NULL
RETURN collect([node.id, node.`<property>`]) AS vectors
