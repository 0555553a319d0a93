// The pairs whose history holds one of some statements. It has to look at every edge. Replace each <placeholder>.
// :param {ids: {`3f2a`: true}}
MATCH (source:`<source>` {_learngraph: true})-[edge:`<relation>`]->(target:`<target>`)
WHERE any(id IN edge.sources WHERE $ids[id])
RETURN source.id AS source, target.id AS target
