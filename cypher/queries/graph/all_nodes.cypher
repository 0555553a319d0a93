// The nodes of a label, as one list for each property. Replace the <placeholder>.
// :param {values: ['id', 'name'], times: []}
MATCH (node:`<label>` {_learngraph: true})
WITH collect(node) AS nodes
RETURN [key IN $values | [node IN nodes | node[key]]] + [key IN $times | [node IN nodes | node[key].epochSeconds]]
