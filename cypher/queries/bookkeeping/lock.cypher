// Take the writers' lock. It is held until the transaction ends, which it does if the writer dies.
MERGE (lock:_Lock {id: 'learngraph'})
SET lock.taken = datetime()
REMOVE lock.taken
