// Every model, with whether the facts have changed since it read them, and the loads that have begun since it was trained.
MATCH (graph:_Graph), (model:_Model)
RETURN model.id AS name, model.trained.epochSeconds AS trained, coalesce(model.facts <> graph.facts, true) AS stale,
       COUNT { MATCH (load:_Load) WHERE load.started > model.trained } AS loads_since, model.vectors AS vectors
ORDER BY name
