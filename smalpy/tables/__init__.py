"""The string pool, the symbol and opcode tables, and the values they hold."""
