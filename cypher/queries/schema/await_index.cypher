// Wait until an index can be used.
// :param {name: 'learngraph_Learner_node2vec'}
CALL db.awaitIndex($name, 3600)
