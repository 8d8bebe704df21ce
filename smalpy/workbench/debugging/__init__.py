"""Running and stepping a project, and showing its registers and memory."""
