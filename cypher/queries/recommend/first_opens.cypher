// For each resource of a presentation, how many learners first opened it between two times, in seconds since 1970.
// :param {presentation: 'PY101/2026-spring', after: 1772323200, until: 1772928000}
MATCH (:Presentation {id: $presentation})<-[:BELONGS_TO]-(resource:Resource)<-[opened:INTERACTED_WITH]-(:Learner)
WHERE $after < opened.first.epochSeconds <= $until
WITH resource, count(*) AS learners
RETURN collect([resource.id, learners]) AS counts
