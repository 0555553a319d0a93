// The learning style of each of some learners, for those who had one at training.
// :param {learners: ['s122']}
MATCH (learner:Learner)-[:HAS_STYLE]->(style:LearningStyle)
WHERE learner.id IN $learners
RETURN collect([learner.id, style.id]) AS styles
