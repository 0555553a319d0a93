// Delete every pulse. Each is computed again at first use.
MATCH (pulse:_Pulse)
DELETE pulse
