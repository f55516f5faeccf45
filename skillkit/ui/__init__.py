"""Screens, elements, locators and actions: the vocabulary of everything else."""
