// A learner's marks, each beside the mean of all who submitted.
// :param {learner: 's122'}
MATCH (:Learner {id: $learner})-[:HAS_REGISTRATION]->()-[:HAS_TRANSCRIPT]->()-[own:SCORED_ON]->(assessment)
MATCH (assessment)<-[anyones:SCORED_ON]-()
RETURN assessment.name AS assessment, own.submitted AS submitted, own.score AS score, round(avg(anyones.score), 1) AS mean
ORDER BY submitted
