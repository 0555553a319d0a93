// Delete the learned nodes of one label. Replace the <placeholder>.
MATCH (node:`<label>` {_learngraph: true})
DETACH DELETE node
