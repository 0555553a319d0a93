// The exercises that may be the same questions as a load's: by id, by fingerprint or, if they have none, by stem.
// Each map is used as a set.
// :param {ids: {`7/31`: true}, fingerprints: {`q-0123456789abcdef`: true}, stems: {`Why?`: true}}
MATCH (exercise:Exercise {_learngraph: true})
WHERE $ids[exercise.id]
   OR any(fingerprint IN exercise.fingerprints WHERE $fingerprints[fingerprint])
   OR (exercise.fingerprints IS NULL AND $stems[exercise.stem])
RETURN exercise.id AS exercise, exercise.name AS title, exercise.stem AS stem, exercise.analysis AS analysis,
       exercise.fingerprints AS fingerprints, exercise.hidden AS hidden, exercise.difficulty AS difficulty,
       exercise.as_of.epochSeconds AS as_of,
       head([(exercise)-[place:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course)
             WHERE place.stated <> 'nothing' | course.id]) AS course,
       [(exercise)-[edge:CONTAINS]->(point:KnowledgePoint) WHERE NOT coalesce(edge.inferred, false) | point.id] AS concepts
