// The learners who are registered for a presentation.
// :param {presentation: 'PY101/2026-spring'}
MATCH (:Presentation {id: $presentation})<-[:REGISTERS_FOR]-(:Registration)<-[:HAS_REGISTRATION]-(learner:Learner)
WITH learner ORDER BY learner.id
RETURN collect(learner.id) AS learners
