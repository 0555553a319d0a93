// The exercises that fewest learners solve at their first attempt, of those that ten or more have tried.
MATCH (:Learner)-[answered:ANSWERED]->(exercise:Exercise)
WITH exercise, count(*) AS learners, round(avg(toInteger(answered.correct[0])), 2) AS solved WHERE learners >= 10
RETURN exercise.name AS exercise, learners, solved ORDER BY solved LIMIT 15
