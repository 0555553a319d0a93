// Who took the write lock last.
OPTIONAL MATCH (holder:_Lock {id: 'holder'})
RETURN holder.token AS token
