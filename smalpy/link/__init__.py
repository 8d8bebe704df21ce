"""Object files, the linker, and memory images."""
