// What the models have written about one learner: their style, their mastery and their vectors.
// :param {learner: 's122', vectors: ['node2vec']}
MATCH (learner:Learner {id: $learner})
RETURN head([(learner)-[:HAS_STYLE]->(style) | style.id]) AS style,
       [(learner)-[masters:MASTERS]->(item) | {of: labels(item)[0], id: item.id, probability: masters.probability}] AS mastery,
       [name IN $vectors WHERE learner[name] IS NOT NULL | {name: name, values: learner[name]}] AS vectors
