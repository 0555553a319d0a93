// The nodes with the given ids, as one list for each property, and the ids among them that are someone else's nodes.
// :param {ids: ['s122'], values: ['id', 'name'], times: []}
MATCH (node:`<label>`)
WHERE node.id IN $ids
WITH collect(node) AS nodes
RETURN [key IN $values | [node IN nodes | node[key]]] + [key IN $times | [node IN nodes | node[key].epochSeconds]],
       [node IN nodes WHERE node._learngraph IS NULL | node.id] AS foreign
