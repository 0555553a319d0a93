// How many nodes of a label learngraph has made. Replace the <placeholder>.
MATCH (node:`<label>` {_learngraph: true})
RETURN count(node) AS nodes
