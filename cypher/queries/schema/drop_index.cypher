// Drop an index.
// :param {name: 'learngraph_Learner_node2vec'}
DROP INDEX $name IF EXISTS
