// The resources on some knowledge points that a learner has opened or is registered for, in course order.
// Replace resource.`<rules/closes>` with what that file returns.
// :param {learner: 's122', points: ['recursion', 'scope']}
MATCH (learner:Learner {id: $learner})
MATCH (resource:Resource)-[:CONTAINS]->(point:KnowledgePoint)
WHERE point.id IN $points
WITH learner, resource, collect(point.id) AS points
WITH resource, points, EXISTS { (learner)-[:INTERACTED_WITH]->(resource) } AS opened, COLLECT {
  MATCH (learner)-[:HAS_REGISTRATION]->(:Registration)-[:REGISTERS_FOR]->(run:Presentation)<-[:BELONGS_TO]-(resource)
  RETURN run.id
} AS presentations
WHERE opened OR presentations <> []
OPTIONAL MATCH (resource)-[:BELONGS_TO]->(chapter:Chapter)
WITH resource, points, opened, presentations, min(chapter.position) AS chapter
RETURN resource.id AS id, resource.name AS title, points, opened, presentations,
       resource.opens.epochSeconds AS opens,
       resource.`<rules/closes>` AS closes
ORDER BY chapter, resource.position, id
