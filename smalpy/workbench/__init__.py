"""All that the workbench in web/ knows about assembly. It takes and returns plain data."""
