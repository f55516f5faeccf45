"""Evaluation, experience, training and practice."""
