"""How a pod's daemon gets its credential."""

CREDENTIAL_VARIABLE = "CREWROOM_POD_CREDENTIAL"
