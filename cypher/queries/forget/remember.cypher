// Keep a keyed hash of each forgotten id, so that no later load brings them back.
// :param {digests: ['9f86']}
UNWIND $digests AS id
MERGE (:_Forgotten {id: id})
