// The restrictions on a presentation's resources and exercises, and whether any learner has finished a resource.
// :param {presentation: 'PY101/2026-spring'}
OPTIONAL MATCH (run:Presentation {id: $presentation})
RETURN [(run)<-[:BELONGS_TO]-(item:Resource WHERE item.restriction <> 'true') | [item.id, item.restriction]] AS resources,
       [(run)<-[:BELONGS_TO]-(item:Exercise WHERE item.restriction <> 'true') | [item.id, item.restriction]] AS exercises,
       EXISTS { (run)<-[:BELONGS_TO]-(:Resource)<-[:SCORED_ON {finished: true}]-(:Learner) } AS has_finished_work
