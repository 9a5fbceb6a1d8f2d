"""What depends on the processor, the system or the interpreter."""
