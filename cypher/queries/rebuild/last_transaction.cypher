// The id of the embedded database's last committed transaction.
SHOW DATABASE neo4j YIELD lastCommittedTxn
RETURN lastCommittedTxn AS id
