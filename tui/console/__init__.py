"""Styled text and questions."""
