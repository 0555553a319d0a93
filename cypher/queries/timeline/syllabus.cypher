// A presentation's dates, its assessments' deadlines, and its resources with their chapters and knowledge points.
// Where no position is given, shorter ids come first, so that lesson-9 precedes lesson-10.
// Replace resource.`<rules/closes>` with what that file returns.
// :param {presentation: 'PY101/2026-spring'}
MATCH (run:Presentation {id: $presentation})
RETURN run.starts.epochSeconds AS starts, run.ends.epochSeconds AS ends,
  COLLECT {
    MATCH (run)<-[:BELONGS_TO]-(resource:Resource)
    OPTIONAL MATCH (resource)-[:BELONGS_TO]->(chapter:Chapter) WHERE EXISTS { (chapter)-[:BELONGS_TO]->(run) }
    OPTIONAL MATCH (resource)-[:HAS_TYPE]->(type:ActivityType)
    RETURN [
      resource.id, resource.name, resource.url, type.id, resource.opens.epochSeconds,
      resource.`<rules/closes>`,
      resource.listed IS NOT NULL OR (resource.name <> resource.id AND resource.logged IS NULL),
      resource.position, chapter.id,
      coalesce(nullIf(chapter.name, chapter.id), substring(chapter.id, size(run.id) + 1)), chapter.position,
      COLLECT { MATCH (resource)-[:CONTAINS]->(point:KnowledgePoint) RETURN point.id ORDER BY point.id },
      COLLECT {
        MATCH (resource)-[:CONTAINS]->(:KnowledgePoint)<-[:PRECEDES]-(earlier:KnowledgePoint)
        RETURN DISTINCT earlier.id ORDER BY earlier.id
      }
    ] ORDER BY chapter.position, resource.position, size(resource.id), resource.id
  } AS items,
  COLLECT {
    MATCH (run)<-[:BELONGS_TO]-(:Resource)-[:CONTAINS]->(point:KnowledgePoint)
    WITH DISTINCT point
    RETURN [point.id, point.name] ORDER BY point.id
  } AS points,
  COLLECT {
    MATCH (run)<-[:BELONGS_TO]-(assessment:Assessment)
    RETURN [assessment.id, assessment.due.epochSeconds] ORDER BY assessment.id
  } AS deadlines
