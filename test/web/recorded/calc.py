import os

def half(n: int) -> int:
    return n / 2


name: str = half(4)
