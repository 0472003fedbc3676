"""Everything that a player sees and types."""

from farkle._old_paths import old_modules

__getattr__ = old_modules(__name__)
