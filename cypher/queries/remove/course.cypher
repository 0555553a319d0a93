// What would go with a course: its parts, the learners who study nothing else, and the knowledge points that only its
// material contains, unless a link ties one to a point that stays.
// :param {course: 'PY101'}
MATCH (course:Course {id: $course, _learngraph: true})
WITH course, COLLECT {
  MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-()-[:CONTAINS]->(point:KnowledgePoint)
  WITH DISTINCT point
  WHERE NOT EXISTS { (point)<-[:CONTAINS]-()-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(other WHERE other <> course) }
  RETURN point
} AS own
RETURN
  [point IN own WHERE point.inferred OR NOT EXISTS { (point)--(other:KnowledgePoint WHERE NOT other IN own) } | point.id] AS KnowledgePoint,
  COLLECT {
    MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:REGISTERS_FOR]-()<-[:HAS_REGISTRATION]-(learner:Learner)
    WHERE NOT EXISTS { (learner)-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->()-[:BELONGS_TO]->(other WHERE other <> course) }
    RETURN DISTINCT learner.id
  } AS Learner,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-(part:Resource) RETURN DISTINCT part.id } AS Resource,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-(part:Exercise) RETURN DISTINCT part.id } AS Exercise,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-(part:Assessment) RETURN DISTINCT part.id } AS Assessment,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-(part:Chapter) RETURN part.id } AS Chapter,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:REGISTERS_FOR]-()-[:HAS_TRANSCRIPT]->(part) RETURN part.id } AS Transcript,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:REGISTERS_FOR]-(part:Registration) RETURN part.id } AS Registration,
  COLLECT { MATCH (course)<-[:BELONGS_TO]-(run:Presentation) RETURN run.id } AS Presentation,
  [course.id] AS Course
