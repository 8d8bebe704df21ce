"""From text to trees: line splitters, the lexer, and expressions."""
