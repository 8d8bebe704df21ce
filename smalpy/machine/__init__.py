"""The simulator, and the console services that programs call."""
