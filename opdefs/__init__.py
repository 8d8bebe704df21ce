"""The bundled CPU tables, syntax tables and headers. They are data; nothing here runs."""
