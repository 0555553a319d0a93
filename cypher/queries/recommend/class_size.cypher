// How many learners of a presentation, up to a limit, have not withdrawn and have an edge of a relation to its material
// from this run: undated, or later than `lead_time` seconds before its start. Replace <relation>.
// :param {presentation: 'PY101/2026-spring', before: 1772928000, is_past: false, lead_time: 2419200, limit: 5}
MATCH (run:Presentation {id: $presentation})<-[:REGISTERS_FOR]-(registration:Registration)<-[:HAS_REGISTRATION]-(learner:Learner)
WHERE NOT coalesce(registration.withdrawn.epochSeconds <= $before, false) AND EXISTS {
  MATCH (learner)-[activity:`<relation>`]->()-[:BELONGS_TO]->(run)
  WHERE any(time IN activity.times WHERE time = 0
    OR (time > coalesce(run.starts.epochSeconds - $lead_time, 0) AND (time < $before OR NOT $is_past)))
}
WITH learner LIMIT $limit
RETURN count(learner) AS learner_count
