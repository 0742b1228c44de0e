"""Getting text in: fetching, reading, merging, linking and the build. Private to ruledex."""
