// The ids of a learner's registrations, which are also those of their transcripts.
// :param {learner: 's122'}
MATCH (:Learner {id: $learner})-[:HAS_REGISTRATION]->(registration)
RETURN collect(registration.id) AS registrations
