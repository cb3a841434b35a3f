"""Revised copies of an audit's sources."""
