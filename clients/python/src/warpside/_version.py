# An Engine takes only a library whose version starts with the same two numbers.
__version__ = "0.2.0"
