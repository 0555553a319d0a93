// Each answer to the exercises of some courses, with its source id; a time of 0 was not given.
// :param {courses: ['PY101']}
MATCH (exercise:Exercise)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course)
WHERE course.id IN $courses
WITH DISTINCT exercise
MATCH (learner:Learner)-[answered:ANSWERED]->(exercise)
UNWIND range(0, size(answered.times) - 1) AS index
RETURN learner.id AS learner, exercise.id AS exercise, answered.sources[index] AS id,
       nullIf(answered.times[index], 0) AS time
