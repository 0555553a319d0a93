// A presentation's resources, each with its duration, chapter and knowledge points, and any progress recorded on it.
// A chapter with no title goes by its id as the files give it, with no presentation in front.
// :param {presentation: 'PY101/2026-spring'}
MATCH (run:Presentation {id: $presentation})<-[:BELONGS_TO]-(resource:Resource)
OPTIONAL MATCH (resource)-[:BELONGS_TO]->(chapter:Chapter) WHERE EXISTS { (chapter)-[:BELONGS_TO]->(run) }
RETURN resource.id AS id, resource.duration AS duration, chapter.id AS chapter,
       coalesce(nullIf(chapter.name, chapter.id), substring(chapter.id, size(run.id) + 1)) AS chapter_title,
       [(resource)-[:CONTAINS]->(point:KnowledgePoint) | point.name] AS points,
       [(resource)<-[opened:INTERACTED_WITH WHERE opened.progress < 1]-(learner:Learner) | [learner.id, opened.progress]]
         AS unfinished
