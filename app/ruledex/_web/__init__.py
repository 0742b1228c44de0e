"""The web site: a Datasette, and a plugin that adds the player's pages and the JSON API."""
