// The graph's format version and revision, its loads that have not finished, and the version of each model.
OPTIONAL MATCH (graph:_Graph)
RETURN graph.format AS format,
       coalesce(graph.revision, '') AS revision,
       coalesce(graph.facts, '') AS facts,
       EXISTS { (:_Load) } AS loaded,
       COLLECT { MATCH (load:_Load) WHERE load.finished IS NULL RETURN DISTINCT load.command } AS unfinished,
       COLLECT { MATCH (model:_Model) RETURN [model.id, model.version] } AS models
