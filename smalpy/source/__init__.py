"""Source text: reading files, finding them, and the input stack."""
