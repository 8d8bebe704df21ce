"""What the editor shows about a project."""
