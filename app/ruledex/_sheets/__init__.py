"""Army sheets laid out: one outline, written for the terminal, as Markdown or as HTML."""
