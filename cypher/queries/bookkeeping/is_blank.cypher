// Whether the database holds no node at all, of anyone's.
RETURN NOT EXISTS { MATCH () } AS blank
