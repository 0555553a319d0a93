// Delete some nodes, with their edges. Replace the <placeholder>.
// :param {ids: ['s122']}
MATCH (node:`<label>` {_learngraph: true}) WHERE node.id IN $ids
DETACH DELETE node
