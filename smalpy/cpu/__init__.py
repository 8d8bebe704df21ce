"""CPU tables: loading them, matching operands to their rows, and encoding."""
