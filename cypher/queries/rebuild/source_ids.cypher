// The internal ids of learngraph's nodes that have an edge of one link. Replace each <placeholder>.
MATCH (source:`<source>` {_learngraph: true})
WHERE size(labels(source)) = 1 AND EXISTS { (source)-[:`<relation>`]->() }
RETURN collect(id(source)) AS ids
