"""The audit, the check, the comparison, the dictionary audit and the probes: each a run and a result."""
