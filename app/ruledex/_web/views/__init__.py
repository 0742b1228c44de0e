"""One module for each kind of page, and one for the JSON API."""
