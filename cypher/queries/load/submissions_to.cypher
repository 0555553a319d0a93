// The submissions to some assessments, as rows of the plain table.
// :param {items: ['final-exam']}
MATCH (learner:Learner)-[:HAS_REGISTRATION]->()-[:HAS_TRANSCRIPT]->()-[scored:SCORED_ON]->(assessment:Assessment)
WHERE assessment.id IN $items
RETURN learner.id AS learner, assessment.id AS item,
       scored.submitted.epochSeconds AS time, scored.score AS score, scored.banked AS banked,
       scored.as_of.epochSeconds AS as_of
