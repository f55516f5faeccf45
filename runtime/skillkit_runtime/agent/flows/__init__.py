"""Compiling episodes into flows, and replaying and repairing them."""
