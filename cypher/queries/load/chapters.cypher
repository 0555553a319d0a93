// The chapters that earlier loads described, as rows of the plain table.
MATCH (chapter:Chapter {_learngraph: true})-[place:BELONGS_TO]->(run:Presentation)-[:BELONGS_TO]->(course:Course)
WHERE place.stated <> 'nothing'
RETURN coalesce(chapter.code, substring(chapter.id, size(run.id) + 1)) AS chapter,
       course.id AS course,
       CASE WHEN place.stated = 'presentation' THEN run.id END AS presentation,
       nullIf(chapter.name, chapter.id) AS title,
       chapter.position AS position, chapter.requires AS requires, chapter.as_of.epochSeconds AS as_of,
       nullIf([(chapter)-[edge:CONTAINS]->(point:KnowledgePoint) WHERE NOT coalesce(edge.inferred, false) | point.id], []) AS concepts
// Course-wide rows first, so that those about one presentation override them.
ORDER BY presentation DESC
