// The paths behind a recommendation: through the registration, through the opened resources that its facts name, and
// through the answers on the knowledge points that they name. None passes through another learner.
// :param {learner: 's122', presentation: 'PY101/2026-spring', resource: 'picturing-lists', sources: [], points: [], before: null}
MATCH (me:Learner {id: $learner}), (next:Resource {id: $resource}), (run:Presentation {id: $presentation})
CALL (me, next, run) {
  MATCH path = (me)-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->(run)<-[:BELONGS_TO]-(next)
  RETURN path
  UNION
  MATCH path = (me)-[:INTERACTED_WITH]->(opened)-[:BELONGS_TO|CONTAINS]->(shared)<-[:BELONGS_TO|CONTAINS]-(next)
  WHERE opened.id IN $sources AND (shared = run OR (shared:KnowledgePoint AND shared.id IN $points)
    OR (shared:Chapter AND (shared)-[:BELONGS_TO]->(run)))
  RETURN path
  UNION
  MATCH path = (me)-[:INTERACTED_WITH]->(opened)-[:CONTAINS]->(point)-[:PRECEDES]->()<-[:CONTAINS]-(next)
  WHERE opened.id IN $sources AND point.id IN $points
  RETURN path
  UNION
  MATCH path = (me)-[answered:ANSWERED]->()-[:CONTAINS]->(point)<-[:CONTAINS]-(next)
  WHERE point.id IN $points AND any(at IN range(0, size(answered.times) - 1)
    WHERE NOT answered.correct[at] AND coalesce(answered.times[at] < $before, true))
  RETURN path
}
RETURN path
