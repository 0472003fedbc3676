"""Styled text and prompts."""
