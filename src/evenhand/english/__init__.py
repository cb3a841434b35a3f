"""Facts about English that every stage may use: its gendered words, its grammar, and how to reword it."""
