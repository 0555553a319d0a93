// Drop a constraint.
// :param {name: 'learngraph_Learner_id'}
DROP CONSTRAINT $name IF EXISTS
