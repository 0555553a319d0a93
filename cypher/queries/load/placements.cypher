// What earlier loads stated of each Resource, Exercise or Assessment of some courses, and not what followed from it.
// Replace the <placeholder>.
// :param {courses: ['PY101']}
MATCH (course:Course) WHERE course.id IN $courses
MATCH (item:`<label>` {_learngraph: true})-[place:BELONGS_TO]->(run:Presentation)-[:BELONGS_TO]->(course)
OPTIONAL MATCH (item)-[:BELONGS_TO]->(chapter:Chapter)-[:BELONGS_TO]->(run)
WITH DISTINCT item, coalesce(chapter.code, substring(chapter.id, size(run.id) + 1)) AS code,
       CASE WHEN place.stated <> 'nothing' THEN course.id END AS course,
       CASE WHEN place.stated = 'presentation' THEN run.id END AS presentation
RETURN item.id AS item, course, presentation, code AS chapter, item.position AS position,
       nullIf(item.name, item.id) AS title, item.text AS text, item.stem AS stem, item.topics AS topics,
       item.url AS url, item.hidden AS hidden, item.restriction AS restriction, item.analysis AS analysis,
       item.fingerprints AS fingerprints, item.as_of.epochSeconds AS as_of,
       // 0 keeps an earlier snapshot from restoring a date that a later one lifted.
       CASE WHEN item.as_of IS NOT NULL THEN coalesce(item.opens.epochSeconds, 0) END AS opens,
       CASE WHEN item.as_of IS NOT NULL THEN coalesce(item.closes.epochSeconds, 0) END AS closes,
       nullIf([(item)-[edge:CONTAINS]->(point:KnowledgePoint) WHERE NOT coalesce(edge.inferred, false) | point.id], []) AS concepts
// Course-wide rows first, so that those about one presentation override them.
ORDER BY presentation DESC
