// The edges of one link that leave some nodes and have only declared properties, as columns: the internal ids of the
// edges, their sources and their targets, then each property, with times in seconds. Replace each <placeholder>.
// :param {ids: [0], values: ['clicks'], times: ['first']}
UNWIND $ids AS sourceId
MATCH (source)-[edge:`<relation>`]->(target)
WHERE id(source) = sourceId AND labels(target) = ['<target>'] AND target._learngraph
  AND all(key IN keys(edge) WHERE key IN $values OR key IN $times)
WITH collect(edge) AS edges, collect(sourceId) AS sources, collect(id(target)) AS targets
RETURN [[edge IN edges | id(edge)], sources, targets]
  + [key IN $values | [edge IN edges | edge[key]]]
  + [key IN $times | [edge IN edges | edge[key].epochSeconds]] AS columns
