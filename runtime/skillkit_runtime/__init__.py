"""The agent that drives a device with skills."""
