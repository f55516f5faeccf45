"""Thin front ends."""
