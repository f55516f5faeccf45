"""Workflows that carry over between apps, and their revision by reward (after CoAdapt-GUI)."""
