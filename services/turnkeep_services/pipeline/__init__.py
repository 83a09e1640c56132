"""Moving turns through the stages: leases, retries, dead letters and the sweep."""
