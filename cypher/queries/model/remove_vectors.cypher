// Remove one model's vectors from one label. Replace each <placeholder>.
MATCH (node:`<label>` {_learngraph: true})
WHERE node.`<property>` IS NOT NULL
REMOVE node.`<property>`
