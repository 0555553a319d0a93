// Each Resource or Exercise of a course that a backup described, with the backup's date. Replace the <placeholder>.
// :param {course: '7'}
MATCH (item:`<label>`)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(:Course {id: $course})
WHERE item.as_of IS NOT NULL
OPTIONAL MATCH (item)-[:BELONGS_TO]->(chapter:Chapter)
RETURN DISTINCT item.id AS item, item.as_of.epochSeconds AS as_of, chapter.position AS position
