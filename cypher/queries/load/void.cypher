// Remember that some statements were withdrawn, so that no later load brings them back.
// :param {ids: ['3f2a']}
UNWIND $ids AS id
MERGE (:_Voided {id: id})
