// Whether any learner has answered an exercise.
RETURN EXISTS { (:Learner {_learngraph: true})-[:ANSWERED]->(:Exercise) } AS answered
