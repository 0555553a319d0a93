// Replace some _Excluded nodes by id, or delete those that map to null.
// :param {nodes: {`["PY101", "s122"]`: null}}
UNWIND keys($nodes) AS id
MERGE (node:_Excluded {id: id})
SET node = coalesce($nodes[id], {})
WITH node WHERE node.id IS NULL
DELETE node
