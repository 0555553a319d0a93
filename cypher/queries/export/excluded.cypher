// The excluded rows of one person, or of everyone if $learner is null.
// :param {learner: null}
MATCH (node:_Excluded) WHERE $learner IS NULL OR node.learner = $learner
RETURN properties(node) AS node ORDER BY node.id
