"""Apps rebuilt from their traces: the model, the kernel that runs it, its tasks, and the gate."""
