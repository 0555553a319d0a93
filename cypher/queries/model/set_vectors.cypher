// Store vectors as 32-bit floats, which a plain SET would not. Replace each <placeholder>.
// :param {ids: ['s122'], vectors: [[0.6, 0.8]]}
UNWIND range(0, size($ids) - 1) AS row
MATCH (node:`<label>` {id: $ids[row]})
CALL db.create.setNodeVectorProperty(node, '<property>', $vectors[row])
