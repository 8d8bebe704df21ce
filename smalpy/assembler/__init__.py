"""The passes: `onepass()`, the directives, conditionals and macros."""
