// Every presentation with its course's title and its number of learners, the latest first.
MATCH (run:Presentation {_learngraph: true})-[:BELONGS_TO]->(course:Course)
RETURN run.id AS presentation, course.name AS title, COUNT { (run)<-[:REGISTERS_FOR]-() } AS learners
ORDER BY run.starts DESC, presentation
