// Each course, with how much it holds.
MATCH (course:Course {_learngraph: true})
RETURN course.id AS id, nullIf(course.name, course.id) AS title,
  COUNT { (course)<-[:BELONGS_TO]-(:Presentation) } AS presentations,
  COUNT { MATCH (course)<-[:BELONGS_TO]-()<-[:REGISTERS_FOR]-()<-[:HAS_REGISTRATION]-(learner) RETURN DISTINCT learner } AS learners,
  size([is_staff IN coalesce(course.are_staff, []) WHERE is_staff]) AS staff,
  COUNT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-(item:Resource) RETURN DISTINCT item } AS resources,
  COUNT { MATCH (course)<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-(item:Exercise) RETURN DISTINCT item } AS exercises
ORDER BY id
