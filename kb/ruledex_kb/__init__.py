"""What the knowledge base is: model, normaliser, schema and game data. Private to ruledex."""
