// The named properties of learngraph's nodes of one label, as pairs of a key and a value. Replace each <placeholder>.
// :param {names: ['id', 'name']}
MATCH (node:`<label>`)
WHERE node._learngraph OR '<label>' STARTS WITH '_'
RETURN collect([elementId(node), [key IN $names WHERE node[key] IS NOT NULL | [key, node[key]]]]) AS nodes
