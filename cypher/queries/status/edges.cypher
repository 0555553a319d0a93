// How many edges of one type leave the nodes of a label that learngraph made. Replace each <placeholder>.
MATCH (node:`<label>` {_learngraph: true})
RETURN sum(COUNT { (node)-[:`<relation>`]->() }) AS edges
