// Record who took the write lock last. It is a node of its own, as the lock's node stays locked.
// :param {token: '3f2a'}
MERGE (holder:_Lock {id: 'holder'})
SET holder.token = $token
