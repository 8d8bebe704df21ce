"""What is printed about an assembly: the listing and the symbol dump."""
