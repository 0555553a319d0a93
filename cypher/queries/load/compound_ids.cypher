// The ids that a new registration or chapter could collide with in some presentations, and every escaped chapter id.
// :param {presentations: ['PY101/2026-spring']}
RETURN COLLECT {
  MATCH (run:Presentation) WHERE run.id IN $presentations
  MATCH (run)<-[:REGISTERS_FOR]-(registration)<-[:HAS_REGISTRATION]-(learner)
  RETURN [run.id, learner.id, registration.id]
} AS registrations, COLLECT {
  MATCH (chapter:Chapter {_learngraph: true})-[:BELONGS_TO]->(run:Presentation)
  WHERE chapter.code IS NOT NULL OR run.id IN $presentations
  RETURN [run.id, coalesce(chapter.code, substring(chapter.id, size(run.id) + 1)), chapter.id]
} AS chapters
