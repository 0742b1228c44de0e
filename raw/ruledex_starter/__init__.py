"""The starter pages: brief summaries in the form of flattened pages. Private to ruledex."""
