// Delete the nodes of a label that learngraph made, a little at a time. In Browser, put `:auto` in front.
MATCH (node:`<label>`)
WHERE node._learngraph OR '<label>' STARTS WITH '_'
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 200 ROWS
