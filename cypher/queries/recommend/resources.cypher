// A presentation's resources in course order, each with who has opened it and how often.
// Replace resource.`<rules/closes>` with what that file returns.
// :param {presentation: 'PY101/2026-spring'}
MATCH (run:Presentation {id: $presentation})<-[:BELONGS_TO]-(resource:Resource)
OPTIONAL MATCH (resource)-[:BELONGS_TO]->(chapter:Chapter) WHERE EXISTS { (chapter)-[:BELONGS_TO]->(run) }
OPTIONAL MATCH (resource)-[:HAS_TYPE]->(type:ActivityType)
CALL (resource) {
  MATCH (resource)<-[opened:INTERACTED_WITH]-(learner:Learner)
  RETURN collect(learner.id) AS learners, collect(opened.clicks) AS clicks
}
RETURN resource.id AS id, resource.name AS name, resource.url AS url, type.id AS type,
       resource.opens.epochSeconds AS opens,
       resource.`<rules/closes>` AS closes, learners, clicks
ORDER BY chapter.position, resource.position, size(id), id
