"""The parts of tools/validate. Only the modules that draw need more than the standard library."""
