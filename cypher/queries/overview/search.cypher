// Learners whose id is one of some, or holds a text in any letter case. The closest matches come first.
// :param {ids: [], text: 's12', k: 10}
MATCH (learner:Learner {_learngraph: true})
WHERE learner.id IN $ids OR toLower(learner.id) CONTAINS toLower($text)
WITH learner.id AS id ORDER BY size(id), id LIMIT $k
RETURN collect(id) AS learners
