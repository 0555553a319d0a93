// A learner who has done something.
MATCH (learner:Learner {_learngraph: true}) WHERE EXISTS { (learner)-[:INTERACTED_WITH|ANSWERED]->() }
RETURN learner.id AS learner LIMIT 1
