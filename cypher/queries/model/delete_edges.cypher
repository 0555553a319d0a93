// Delete the learned edges of one link. Replace each <placeholder>.
MATCH (:`<source>` {_learngraph: true})-[edge:`<relation>`]->(:`<target>` {_learngraph: true})
DELETE edge
