// The learners of a presentation, and of the runs that share a resource with it, each with the start of their own run.
// :param {presentation: 'PY101/2026-spring'}
MATCH (run:Presentation {id: $presentation})<-[:BELONGS_TO]-(:Resource)-[:BELONGS_TO]->(other:Presentation)
WITH collect(DISTINCT other) AS others
MATCH (run:Presentation {id: $presentation})
UNWIND [run] + others AS own
MATCH (own)<-[:REGISTERS_FOR]-(:Registration)<-[:HAS_REGISTRATION]-(learner:Learner)
WITH learner, max(own = run) AS enrolled, max(own.starts.epochSeconds) AS starts ORDER BY learner.id
RETURN collect([learner.id, enrolled, starts]) AS learners
