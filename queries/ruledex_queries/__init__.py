"""Getting answers out: search, references, changes and army sheets. Private to ruledex."""
