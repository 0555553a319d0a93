// Delete some of the nodes that sole_use.cypher returned.
// :param {elements: ['4:0:0']}
MATCH (item) WHERE elementId(item) IN $elements
DETACH DELETE item
