"""Tables shared over a network."""

from farkle._old_paths import old_modules

__getattr__ = old_modules(__name__)
